import type { Metric } from 'prom-client';
import type { Metrics } from './metrics.ts';

export const PULSE_MS = 2000;
/** A worker that has nothing to do still shows itself this often. */
export const HEARTBEAT_MS = 30_000;

/** The first three are counts since the pulse before. */
export interface WorkflowPulse {
  accepted?: number;
  succeeded?: number;
  failed?: number;
  /** How many took at most so many seconds, by that bound. */
  within?: Record<string, number>;
  backlog?: number;
  running?: number;
  ageSeconds?: number;
}

/** Steps, failed node runs and the steps' times are those since the pulse before. */
export interface WorkerPulse extends Pick<WorkflowPulse, 'failed' | 'within'> {
  name: string;
  steps: number;
  busy: number;
  slots: number;
}

/** What one process has seen in a moment. The overview is made of these, so it needs no Prometheus. */
export interface Pulse {
  workflows: Record<string, WorkflowPulse>;
  worker?: WorkerPulse;
}

interface Sample {
  labels: Partial<Record<string, string | number>>;
  value: number;
}

/** Turns a process's metrics into pulses. */
export class PulseTaker {
  readonly #before = new Map<string, number>();
  #shownAt = 0;

  constructor(
    private readonly metrics: Metrics,
    private readonly name: string,
  ) {}

  /** None when there is nothing to tell. */
  async take(): Promise<Pulse | undefined> {
    const workflows: Pulse['workflows'] = {};
    const of = ({ labels }: Sample): WorkflowPulse => (workflows[labels.workflow!] ??= {});
    for (const sample of await this.#rises('accepted_total')) of(sample).accepted = sample.value;
    for (const sample of await this.#rises('executions_total')) {
      const field = sample.labels.status === 'success' ? 'succeeded' : 'failed';
      of(sample)[field] = (of(sample)[field] ?? 0) + sample.value;
    }
    for (const sample of await this.#rises('finish_seconds'))
      (of(sample).within ??= {})[sample.labels.le!] = sample.value;
    for (const sample of await this.#samples('cluster_backlog')) of(sample).backlog = sample.value;
    for (const sample of await this.#samples('cluster_running')) of(sample).running = sample.value;
    for (const sample of await this.#samples('cluster_backlog_age_seconds')) of(sample).ageSeconds = sample.value;
    const worker = await this.#worker();
    return worker || Object.keys(workflows).length > 0 ? { workflows, worker } : undefined;
  }

  async #worker(): Promise<WorkerPulse | undefined> {
    const sum = (samples: Sample[]): number => samples.reduce((total, { value }) => total + value, 0);
    const [steps, busy] = [sum(await this.#rises('steps_total')), sum(await this.#samples('busy_slots'))];
    const slots = sum(await this.#samples('slots'));
    if (slots === 0 || (steps + busy === 0 && Date.now() - this.#shownAt < HEARTBEAT_MS - PULSE_MS)) return undefined;
    this.#shownAt = Date.now();
    const failed = sum(await this.#rises('node_failures_total'));
    const within = Object.fromEntries(
      (await this.#rises('step_seconds')).map(({ labels, value }) => [labels.le!, value]),
    );
    return { name: this.name, steps, failed, within, busy, slots };
  }

  /** Of a histogram, only its buckets. */
  async #samples(name: string): Promise<Sample[]> {
    const metric: Metric | undefined = this.metrics.registry.getSingleMetric(`millrace_${name}`);
    const samples: (Sample & { metricName?: string })[] = (await metric?.get())?.values ?? [];
    return samples.filter(({ value, metricName }) => value > 0 && (metricName?.endsWith('_bucket') ?? true));
  }

  async #rises(name: string): Promise<Sample[]> {
    return (await this.#samples(name)).flatMap(({ labels, value }) => {
      const key = name + JSON.stringify(labels);
      const rise = value - (this.#before.get(key) ?? 0);
      this.#before.set(key, value);
      return rise > 0 ? [{ labels, value: rise }] : [];
    });
  }
}
