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

export interface Point {
  at: number;
  total: Figures;
  workflows: Record<string, Figures>;
  workers: Record<string, { steps: number; busy: number; slots: number }>;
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
  /** The mean of the points' percentiles, by the executions in each. */
  p95?: number;
}

export function summaryOf({ now, points }: Overview, ms: number, id?: string): Summary {
  const figures = points.filter(({ at }) => at > now - ms).flatMap((point) => figuresIn(point, id) ?? []);
  const sum = (of: (each: Figures) => number): number => figures.reduce((total, each) => total + of(each), 0);
  const finished = sum((each) => each.succeeded + each.failed);
  return {
    finished,
    failed: sum((each) => each.failed),
    perSecond: (sum((each) => each.accepted) * 1000) / ms,
    p95: finished ? sum((each) => (each.p95 ?? 0) * (each.succeeded + each.failed)) / finished : undefined,
  };
}
