import type { WorkflowNode } from '@millrace/workflow';
import type { Attempt } from './cursor.ts';

const DEFAULT_TRIES = 3;
const FEWEST_TRIES = 2;
const MOST_TRIES = 5;
const DEFAULT_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 5000;

/** How long to wait before the next try, or nothing when there is to be none. A setting of 0 means the default. */
export function retryDelay(
  { retryOnFail, maxTries, waitBetweenTries }: WorkflowNode,
  attempt: Attempt,
): number | undefined {
  const tries = Math.min(Math.max(maxTries || DEFAULT_TRIES, FEWEST_TRIES), MOST_TRIES);
  if (!retryOnFail || attempt.try >= tries) return undefined;
  return Math.min(Math.max(waitBetweenTries || DEFAULT_DELAY_MS, 0), LONGEST_DELAY_MS);
}
