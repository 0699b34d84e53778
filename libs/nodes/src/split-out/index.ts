import type { Item, NodeType } from '@millrace/node-kit';
import { description, type SplitOutParameters } from './description.ts';
import { Splitter } from './split.ts';

export const splitOut: NodeType<SplitOutParameters> = {
  description,
  async run(context) {
    const indexes = context.pending();
    const parametersOf = await context.parametersFor(indexes);
    const output: Item[] = [];
    let splitter: Splitter | undefined;
    for (const index of indexes) {
      const parameters = parametersOf(index);
      if (splitter?.parameters !== parameters) splitter = new Splitter(parameters);
      splitter.split(context.items[index]!, index, output);
    }
    return { outputs: [output] };
  },
};
