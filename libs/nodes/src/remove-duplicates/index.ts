import type { NodeType } from '@millrace/node-kit';
import { type ComparisonParameters, description } from './description.ts';
import { distinctItems } from './within-input.ts';

export const removeDuplicates: NodeType<ComparisonParameters> = {
  description,
  run: async (context) => ({ outputs: [distinctItems(context.items, await context.parameters())] }),
};
