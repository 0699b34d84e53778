import { type NodeType, relink } from '@millrace/node-kit';
import { splitByHistory } from './across-executions.ts';
import { description, type Parameters } from './description.ts';
import { distinctItems } from './within-input.ts';

export const removeDuplicates: NodeType<Parameters> = {
  description,
  traits: ({ operation }) => ({
    outputs: operation === 'removeItemsSeenInPreviousExecutions' ? 2 : 1,
    outputNames: operation === 'removeItemsSeenInPreviousExecutions' ? ['new', 'seen'] : undefined,
    effect: operation !== 'removeDuplicateInputItems',
  }),
  async run(context) {
    const parameters = await context.parameters();
    switch (parameters.operation) {
      case 'removeDuplicateInputItems':
        return { outputs: [distinctItems(context.items, parameters)] };
      case 'removeItemsSeenInPreviousExecutions':
        return splitByHistory(context, parameters);
      case 'clearDeduplicationHistory':
        await context.history(parameters.options?.scope ?? 'node').clear();
        return { outputs: [context.items.map(relink)] };
    }
  },
};
