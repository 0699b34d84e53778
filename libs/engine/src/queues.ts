import type { Delivery } from '@millrace/workflow';
import type { Entries, Queued } from './entries.ts';

// A loop that feeds one input of a join leaves a delivery there in every turn. So that the cursor does not grow with
// them, the end of a long queue is folded into pages in the journal, and pages into pages of pages.

const PAGE = 16;

const levelOf = (queued: Queued): number => ('page' in queued ? queued.level : 0);

/** Adds a delivery. The first `ready` places are never folded. */
export function enqueue(queue: Queued[], delivery: Delivery, entries: Entries, ready: number): void {
  queue.push(delivery);
  for (let level = 0; queue.length >= ready + 2 * PAGE; level++) {
    if (!queue.slice(-PAGE).every((queued) => levelOf(queued) === level)) return;
    const page = entries.add({ kind: 'queue', queued: queue.splice(-PAGE) });
    queue.push({ page, level: level + 1 });
  }
}

/** Unfolds pages until the first `ready` places hold deliveries. May throw `NotLoaded`, and can then be called again. */
export function unfold(queue: Queued[], entries: Entries, ready: number): void {
  for (let at = 0; at < Math.min(ready, queue.length);) {
    const queued = queue[at]!;
    if ('page' in queued) queue.splice(at, 1, ...entries.get('queue', queued.page).queued);
    else at++;
  }
}

export function dequeue(queue: Queued[]): Delivery | null {
  const first = queue.shift() ?? null;
  if (first && 'page' in first) throw new Error('A queue was read before it was unfolded');
  return first;
}
