import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, withQuery } from '../api/client.ts';
import { queries } from '../api/queries.ts';
import type { Named } from '../api/types.ts';

const KEY = ['/overview'];
const EVERY_MS = 2000;
export const KEPT_MS = 15 * 60_000;

export interface Figures {
  accepted: number;
  succeeded: number;
  failed: number;
  p50: number | null;
  p95: number | null;
  p99: number | null;
  backlog: number;
  backlogAgeMs: number;
}

/** `failed` counts node runs, and the times are those of steps. */
export interface WorkerFigures extends Pick<Figures, 'failed' | 'p50' | 'p95' | 'p99'> {
  steps: number;
  busy: number;
  slots: number;
}

export interface Point {
  at: number;
  total: Figures;
  workflows: Record<string, Figures>;
  workers: Record<string, WorkerFigures>;
}

export interface WorkflowLoad extends Named {
  active: boolean;
  paused: boolean;
  running: number;
  backlog: number;
  backlogAgeMs: number;
}

export interface Overview {
  now: number;
  stepMs: number;
  points: Point[];
  workflows: WorkflowLoad[];
}

/** After the first reading, only new points are asked for. The last few are read again, as late reports change them. */
async function read(signal: AbortSignal): Promise<Overview> {
  const known = queries.getQueryData<Overview>(KEY)?.points.slice(0, -3) ?? [];
  const fresh = await api.get<Overview>(withQuery('/overview', { since: known.at(-1)?.at }), signal);
  return { ...fresh, points: [...known, ...fresh.points].filter(({ at }) => at > fresh.now - KEPT_MS) };
}

export function useOverview(every = EVERY_MS): UseQueryResult<Overview> {
  return useQuery({ queryKey: KEY, queryFn: ({ signal }) => read(signal), refetchInterval: every });
}

/** A workflow's figures in a point, or without an id, those of all. */
export const figuresIn = (point: Point, id?: string): Figures | undefined => (id ? point.workflows[id] : point.total);

export interface Summary {
  finished: number;
  failed: number;
  perSecond: number;
  /** The mean of the points' percentiles, by what finished in each. */
  p95?: number;
}

type Part = Pick<Figures, 'failed' | 'p95'> & { started: number; finished: number };

function summed(parts: Part[], ms: number): Summary {
  const sum = (of: (part: Part) => number): number => parts.reduce((total, part) => total + of(part), 0);
  const finished = sum((part) => part.finished);
  return {
    finished,
    failed: sum((part) => part.failed),
    perSecond: (sum((part) => part.started) * 1000) / ms,
    p95: finished ? sum((part) => (part.p95 ?? 0) * part.finished) / finished : undefined,
  };
}

const recent = ({ now, points }: Overview, ms: number): Point[] => points.filter(({ at }) => at > now - ms);

export function summaryOf(overview: Overview, ms: number, id?: string): Summary {
  const figures = recent(overview, ms).flatMap((point) => figuresIn(point, id) ?? []);
  return summed(
    figures.map((each) => ({ ...each, started: each.accepted, finished: each.succeeded + each.failed })),
    ms,
  );
}

/** By name, each with its slots as they were last reported. */
export function workerSummariesOf(
  overview: Overview,
  ms: number,
): (Summary & { name: string; busy: number; slots: number })[] {
  const reports = recent(overview, ms).flatMap(({ workers }) => Object.entries(workers));
  return Array.from(
    Map.groupBy(reports, ([name]) => name),
    ([name, own]) => {
      const { busy, slots } = own.at(-1)![1];
      const parts = own.map(([, each]) => ({ ...each, started: each.steps, finished: each.steps }));
      return { name, busy, slots, ...summed(parts, ms) };
    },
  ).sort((a, b) => a.name.localeCompare(b.name));
}
