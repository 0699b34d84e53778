import type { Item } from '@millrace/workflow';
import type { Attempt } from './cursor.ts';
import type { Part } from './entries.ts';
import { inInputOrder, inputIndexOf } from './error-routing.ts';

export type Results = Pick<Part, 'outputs' | 'failures'>;

export function pendingCount(attempt: Attempt, itemCount: number): number {
  return (attempt.indexes?.length ?? itemCount) - attempt.position;
}

/** The indexes of the items that this try has yet to do. */
export function pendingIndexes(attempt: Attempt, itemCount: number, limit = Infinity): number[] {
  const { indexes, position } = attempt;
  const count = Math.min(pendingCount(attempt, itemCount), limit);
  const pending: number[] = [];
  for (let at = position; at < position + count; at++) pending.push(indexes ? indexes[at]! : at);
  return pending;
}

/** Joins parts in input order. What an item gave before it failed, such as its first pages, is dropped. */
export function joinParts(parts: Results[]): Results {
  const failures = parts.flatMap((part) => part.failures);
  const failed = new Set(failures.map(({ itemIndex }) => itemIndex));
  const outputCount = parts.reduce((count, { outputs }) => Math.max(count, outputs.length), 0);
  const outputs = Array.from({ length: outputCount }, (_, output): Item[] => {
    const items = parts.flatMap((part) => part.outputs[output] ?? []);
    return inInputOrder(items.filter((item) => !failed.has(inputIndexOf(item))));
  });
  return { outputs, failures };
}
