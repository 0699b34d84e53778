import { hash, randomInt } from 'node:crypto';

// An execution's id is its acceptance time in epoch ms followed by six digits, so ids sort by time as text and fit a
// signed 64-bit integer. A journal's id is its execution's, followed by `.<job>` for each level of detached job.

const TIME_DIGITS = 13;
const SUFFIX_DIGITS = 6;
const SUFFIXES = 10 ** SUFFIX_DIGITS;
const SEQ_DIGITS = 9;
/** A retry's records are stored before its row, so it draws from suffixes that no other execution has. */
const FIRST_RETRY_SUFFIX = 900_000;

export function executionIdAt(time: number, suffix: number): string {
  return String(time).padStart(TIME_DIGITS, '0') + String(suffix).padStart(SUFFIX_DIGITS, '0');
}

/** Makes increasing ids. Another process may rarely make the same one; the store tells, and the caller takes the next. */
export class ExecutionIds {
  #time = 0;
  #suffix = 0;

  next(now: number): string {
    if (now > this.#time) [this.#time, this.#suffix] = [now, randomInt(SUFFIXES / 2)];
    else if (++this.#suffix === FIRST_RETRY_SUFFIX) [this.#time, this.#suffix] = [this.#time + 1, 0];
    return executionIdAt(this.#time, this.#suffix);
  }
}

/** The id of an execution that a record causes. Whoever derives it gets the same one, for each `turn`. */
export function derivedExecutionId(time: number, cause: string, turn: number): string {
  return executionIdAt(time, hash('sha256', `${cause}#${turn}`, 'buffer').readUInt32BE() % FIRST_RETRY_SUFFIX);
}

export function retryExecutionId(now: number): string {
  return executionIdAt(now, randomInt(FIRST_RETRY_SUFFIX, SUFFIXES));
}

export function acceptedAt(journal: string): number {
  return Number(journal.slice(0, TIME_DIGITS));
}

export function executionOf(journal: string): string {
  return journal.slice(0, TIME_DIGITS + SUFFIX_DIGITS);
}

/** Job 0 is the journal's own. For a detached job this is the id of its journal too. */
export function jobId(journal: string, job: number): string {
  return job === 0 ? journal : `${journal}.${job}`;
}

/** How many detached jobs lie between a journal and its execution. */
export function detachedDepth(journal: string): number {
  return journal.split('.').length - 1;
}

/** Names a record, and the step that is to make it. Sorts by `seq` within a journal. */
export function recordId(journal: string, seq: number): string {
  return `${journal}:${String(seq).padStart(SEQ_DIGITS, '0')}`;
}
