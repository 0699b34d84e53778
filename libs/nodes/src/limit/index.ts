import { type Item, NodeError, type NodeType, relink } from '@millrace/node-kit';
import { description, type LimitParameters } from './description.ts';

export const limit: NodeType<LimitParameters> = {
  description,
  run: async (context) => ({ outputs: [limitItems(context.items, await context.parameters())] }),
};

export function limitItems(items: Item[], { maxItems, keep }: LimitParameters): Item[] {
  if (maxItems < 0) {
    throw new NodeError(`The number of items to keep is ${maxItems}, but must be 0 or more`, { parameter: 'maxItems' });
  }
  const count = Math.min(Math.floor(maxItems), items.length);
  const start = keep === 'firstItems' ? 0 : items.length - count;
  return items.slice(start, start + count).map((item, index) => relink(item, start + index));
}
