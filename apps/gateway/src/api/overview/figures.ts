import { LONG_SECONDS, type WorkerPulse, type WorkflowPulse } from '@millrace/telemetry';

/** One workflow, or all, during one step of the overview. Times are milliseconds from acceptance to the end. */
export interface Figures {
  accepted: number;
  succeeded: number;
  failed: number;
  p50: number | null;
  p95: number | null;
  p99: number | null;
  running: number;
  backlog: number;
  backlogAgeMs: number;
}

/** One worker during one step of the overview. `failed` counts node runs, and the times are those of its steps. */
export interface WorkerFigures extends Pick<Figures, 'failed' | 'p50' | 'p95' | 'p99'> {
  steps: number;
  busy: number;
  slots: number;
}

type Field = Exclude<keyof WorkflowPulse, 'within'>;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const highest = (values: number[]): number => Math.max(0, ...values);

/** Estimated within its bucket, as Prometheus does. */
function percentile(pulses: WorkflowPulse[], share: number): number | null {
  const within = (bound: number | string): number => sum(pulses.map((pulse) => pulse.within?.[bound] ?? 0));
  const rank = share * within('+Inf');
  if (rank === 0) return null;
  const bucket = LONG_SECONDS.findIndex((bound) => within(bound) >= rank);
  if (bucket === -1) return LONG_SECONDS.at(-1)! * 1000;
  const [low, high] = [LONG_SECONDS[bucket - 1] ?? 0, LONG_SECONDS[bucket]!];
  return Math.round((low + ((high - low) * (rank - within(low))) / (within(high) - within(low))) * 10_000) / 10;
}

function percentiles(pulses: WorkflowPulse[]): Pick<Figures, 'p50' | 'p95' | 'p99'> {
  return { p50: percentile(pulses, 0.5), p95: percentile(pulses, 0.95), p99: percentile(pulses, 0.99) };
}

export function workerFiguresOf({ steps, failed = 0, within, busy, slots }: WorkerPulse): WorkerFigures {
  return { steps, failed, ...percentiles([{ within }]), busy, slots };
}

/** From each workflow's pulses. Every orchestrator reports the same backlog, so one of them counts. */
export function figuresOf(workflows: WorkflowPulse[][]): Figures {
  const all = workflows.flat();
  const values = (pulses: WorkflowPulse[], field: Field): number[] => pulses.map((pulse) => pulse[field] ?? 0);
  const once = (field: Field): number => sum(workflows.map((pulses) => highest(values(pulses, field))));
  return {
    accepted: sum(values(all, 'accepted')),
    succeeded: sum(values(all, 'succeeded')),
    failed: sum(values(all, 'failed')),
    ...percentiles(all),
    running: once('running'),
    backlog: once('backlog'),
    backlogAgeMs: Math.round(highest(values(all, 'ageSeconds')) * 1000),
  };
}
