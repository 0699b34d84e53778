import { type Item, messageOf, NodeError, Outage, relink } from '@millrace/workflow';
import type { NodeContext } from './context.ts';
import type { ItemFailure, Outputs } from './result.ts';

/** Anything thrown while a node works, as a failure of that node. An outage is none, and is thrown on. */
export function toNodeError(thrown: unknown): NodeError {
  if (thrown instanceof Outage) throw thrown;
  return thrown instanceof NodeError ? thrown : new NodeError(messageOf(thrown));
}

/**
 * Runs a node that treats each item alone. `handle` adds to `outputs` as its last act; what it throws fails that
 * item. `passTo` is that of `ItemFailure`.
 */
export async function forEachItem<P>(
  context: NodeContext<P>,
  outputs: Item[][],
  handle: (item: Item, parameters: P, index: number) => void,
  passTo?: number,
): Promise<Outputs> {
  const indexes = context.pending();
  const parametersOf = await context.parametersFor(indexes);
  const failures: ItemFailure[] = [];
  for (const index of indexes) {
    try {
      handle(context.items[index]!, parametersOf(index), index);
    } catch (thrown) {
      failures.push({ index, error: toNodeError(thrown), passTo });
    }
  }
  return { outputs, failures };
}

/** What one input item becomes. */
export type Made = Omit<Item, 'pairedItem'> | Omit<Item, 'pairedItem'>[];

/**
 * As `forEachItem`, for a node with one output. By default the items take turns, so that only one file is in memory.
 * A node that stores what is in memory already does several `atOnce`, which then share a write.
 */
export async function mapItems<P>(
  context: NodeContext<P>,
  make: (item: Item, parameters: P, index: number) => Made | Promise<Made>,
  atOnce = 1,
): Promise<Outputs> {
  const indexes = context.pending();
  const parametersOf = await context.parametersFor(indexes);
  const output: Item[] = [];
  const failures: ItemFailure[] = [];
  const attempt = (index: number): Made | Promise<Made> => make(context.items[index]!, parametersOf(index), index);
  const begin = async (index: number): Promise<Made> => attempt(index);
  for (let start = 0; start < indexes.length; start += atOnce) {
    const begun = atOnce > 1 ? indexes.slice(start, start + atOnce).map(begin) : undefined;
    if (begun) await Promise.allSettled(begun);
    for (let offset = 0; offset < (begun?.length ?? 1); offset++) {
      const index = indexes[start + offset]!;
      try {
        const made = await (begun?.[offset] ?? attempt(index));
        if (!Array.isArray(made)) output.push(relink(made, index));
        else for (const item of made) output.push(relink(item, index));
      } catch (thrown) {
        failures.push({ index, error: toNodeError(thrown) });
      }
    }
  }
  return { outputs: [output], failures };
}
