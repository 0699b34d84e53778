import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 1000;

/** Repeats `attempt`, with growing pauses, while it fails and `mayRetry` allows. Then throws its last error. */
export async function retry<T>(attempt: () => Promise<T>, mayRetry: (error: unknown) => boolean): Promise<T> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayRetry(error)) throw error;
      await sleep(pause);
    }
  }
}

/** For `retry`: allows it during that many milliseconds from now. */
export function during(ms: number): () => boolean {
  const deadline = Date.now() + ms;
  return () => Date.now() < deadline;
}

/** Asks until there is an answer, or `mayGoOn` says no more. */
export async function poll<T>(
  ask: () => Promise<T | undefined>,
  mayGoOn: () => boolean,
  longestPauseMs = LONGEST_PAUSE_MS,
): Promise<T | undefined> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, longestPauseMs)) {
    const answer = await ask();
    if (answer !== undefined || !mayGoOn()) return answer;
    await sleep(pause);
  }
}
