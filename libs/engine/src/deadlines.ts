import type { WorkflowSettings } from '@millrace/workflow';
import type { Cursor } from './cursor.ts';

export function deadlineFrom(now: number, { executionTimeout = 0 }: WorkflowSettings): number | undefined {
  return executionTimeout > 0 ? now + executionTimeout * 1000 : undefined;
}

/** `Infinity` when no job has one. */
export function nearestDeadline({ jobs }: Cursor): number {
  return jobs.reduce((nearest, { deadline = Infinity }) => Math.min(nearest, deadline), Infinity);
}

/** The place in the stack of the outermost job that has run out of time, or -1. */
export function overdueDepth({ jobs }: Cursor, now: number): number {
  return jobs.findIndex(({ deadline }) => deadline !== undefined && deadline <= now);
}

/** Time spent suspended does not count. */
export function postponeDeadlines({ jobs }: Cursor, ms: number): void {
  for (const job of jobs) if (job.deadline !== undefined) job.deadline += ms;
}
