import type { NodeType } from '@millrace/node-kit';
import { type AggregateParameters, description } from './description.ts';
import { aggregateItems } from './gather.ts';

export const aggregate: NodeType<AggregateParameters> = {
  description,
  run: async (context) => ({
    outputs: [[aggregateItems(context.items, await context.parameters(), (message) => context.warn(message))]],
  }),
};
