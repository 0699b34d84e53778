import { Counter, Gauge, Histogram, Registry } from 'prom-client';

/** Workflows beyond this many share one label in a process, so that the number of series has a bound. */
export const MOST_WORKFLOWS = 500;
export const OTHER_WORKFLOWS = 'other';

const SHORT_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];
export const LONG_SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300, 3600, 86_400];
const STATUSES = ['success', 'error', 'canceled', 'crashed'];
const SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 1000];

/** What one process counts. Sums over processes are right, except for `millrace_cluster_*`, where `max` is. */
export class Metrics {
  readonly registry = new Registry();
  readonly #workflows = new Set<string>();
  readonly #expected = new Set<string>();

  readonly webhookAnswers = this.#counter('webhook_answers', 'Webhook requests answered, by status code', ['code']);
  readonly webhookSeconds = this.#histogram('webhook_seconds', 'From a webhook request to its answer', SHORT_SECONDS);

  readonly accepted = this.#counter('accepted', 'Events accepted, by workflow', ['workflow']);
  readonly executions = this.#counter('executions', 'Executions ended, by workflow and status', ['workflow', 'status']);
  readonly startSeconds = this.#histogram('start_seconds', 'From acceptance to a slot', LONG_SECONDS, ['workflow']);
  readonly finishSeconds = this.#histogram('finish_seconds', 'From acceptance to the end', LONG_SECONDS, ['workflow']);
  readonly waits = this.#counter('waits', 'Waitpoints reached, by workflow', ['workflow']);
  readonly repairs = this.#counter('repairs', 'Lost steps that were published again');
  readonly commitSeconds = this.#histogram('commit_seconds', 'Time to commit one batch of steps', SHORT_SECONDS);
  readonly commitBatch = this.#histogram('commit_batch_steps', 'Steps that were committed together', SIZES);

  readonly steps = this.#counter('steps', 'Steps run, by what became of their result', ['outcome']);
  readonly stepSeconds = this.#histogram('step_seconds', 'From taking a step to its commit', LONG_SECONDS);
  readonly redeliveries = this.#counter('redeliveries', 'Steps that came to a worker again');
  readonly nodeRuns = this.#counter('node_runs', 'Node runs committed, by type of node', ['type']);
  readonly nodeFailures = this.#counter('node_failures', 'Node runs committed with an error');
  readonly nodeRetries = this.#counter('node_retries', 'Tries of a node after its first, by workflow', ['workflow']);
  readonly jobs = this.#counter('jobs', 'Sub-workflow calls, by the workflow that is called', ['workflow']);
  readonly sandboxRestarts = this.#counter('sandbox_restarts', 'Times that the sandbox process was replaced');

  /** The value for a `workflow` label. */
  workflow(id: string): string {
    if (this.#workflows.size < MOST_WORKFLOWS) this.#workflows.add(id);
    return this.#workflows.has(id) ? id : OTHER_WORKFLOWS;
  }

  /** Shows a workflow's counts at 0, since `increase()` misses the first value of a series. */
  expectExecutionsOf(id: string): void {
    if (this.#expected.has(id) || this.workflow(id) !== id) return;
    this.#expected.add(id);
    for (const status of STATUSES) this.executions.inc({ workflow: id, status }, 0);
  }

  /** A figure that is read at each scrape. One that cannot be read is left out, and fails no scrape. */
  gauge(
    name: string,
    help: string,
    labelNames: string[],
    read: () => Promise<[labels: object, value: number][]>,
  ): void {
    const gauge: Gauge = new Gauge({
      name: `millrace_${name}`,
      help,
      labelNames,
      registers: [this.registry],
      collect: async () => {
        const samples = await read().catch(() => []);
        gauge.reset();
        // A gauge without labels is reset to 0, which would be a reading.
        gauge.remove({});
        for (const [labels, value] of samples) gauge.set({ ...labels }, value);
      },
    });
  }

  #counter<Label extends string = never>(name: string, help: string, labelNames: Label[] = []): Counter<Label> {
    return new Counter({ name: `millrace_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  #histogram<Label extends string = never>(
    name: string,
    help: string,
    buckets: number[],
    labelNames: Label[] = [],
  ): Histogram<Label> {
    return new Histogram({ name: `millrace_${name}`, help, buckets, labelNames, registers: [this.registry] });
  }
}
