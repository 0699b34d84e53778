import type { WorkflowNode } from '@millrace/workflow';
import type { Attempt } from './cursor.ts';
import type { Failure } from './entries.ts';

const DEFAULT_TRIES = 3;
const FEWEST_TRIES = 2;
const DEFAULT_DELAY_MS = 1000;
/** n8n's limits. */
const MOST_FIXED_TRIES = 5;
const LONGEST_FIXED_DELAY_MS = 5000;
const MOST_GROWING_TRIES = 100;
const DEFAULT_LONGEST_DELAY_MS = 3_600_000;
const LONGEST_RETRY_AFTER_MS = 24 * 3_600_000;

export interface Delay {
  againInMs: number;
  /** Up to this much is added at random, so that executions that failed together do not come back together. */
  jitterMs?: number;
}

/** How long to wait before the next try, or nothing when there is to be none. A setting of 0 means the default. */
export function retryDelay(node: WorkflowNode, attempt: Attempt, failures: Failure[]): Delay | undefined {
  const grows = node.retryBackoff === 'exponential';
  const tries = Math.min(
    Math.max(node.maxTries || DEFAULT_TRIES, FEWEST_TRIES),
    grows ? MOST_GROWING_TRIES : MOST_FIXED_TRIES,
  );
  if (!node.retryOnFail || attempt.try >= tries) return undefined;
  const first = Math.max(node.waitBetweenTries || DEFAULT_DELAY_MS, 0);
  const least = failures.reduce((longest, { leastDelayMs = 0 }) => Math.max(longest, leastDelayMs), 0);
  if (!grows) return { againInMs: Math.max(least, Math.min(first, LONGEST_FIXED_DELAY_MS)) };
  const half = Math.min(first * 2 ** (attempt.try - 1), node.maxWaitBetweenTries || DEFAULT_LONGEST_DELAY_MS) / 2;
  const asked = failures.reduce((longest, { retryAfterMs = 0 }) => Math.max(longest, retryAfterMs), 0);
  return { againInMs: Math.max(least, half, Math.min(asked, LONGEST_RETRY_AFTER_MS)), jitterMs: half };
}
