import { type Item, type Link, NodeError } from '@millrace/node-kit';

/** The items that combining may make. Pairs grow as a product, so they are counted before any is made. */
const MAX_PAIRS = 1_000_000;

/** An input item, linked to the place where it arrived. */
export interface Entry extends Item {
  pairedItem: Required<Pick<Link, 'item' | 'input'>>;
}

export function entriesOf(items: Item[], input: number): Entry[] {
  return items.map(({ json, binary }, item) =>
    binary ? { json, binary, pairedItem: { item, input } } : { json, pairedItem: { item, input } },
  );
}

export function checkPairCount(count: number): void {
  if (count <= MAX_PAIRS) return;
  throw new NodeError(`Combining these inputs would make ${count} items, and the limit is ${MAX_PAIRS}`, {
    description: 'Match on fields that tell the items apart, or make the inputs smaller first.',
  });
}
