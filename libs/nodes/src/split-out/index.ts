import type { Item, NodeContext, NodeType } from '@millrace/node-kit';
import { description, type SplitOutParameters } from './description.ts';
import { Splitter } from './split.ts';

export const splitOut: NodeType<SplitOutParameters> = {
  description,
  run: async (context) => ({ outputs: [await splitItems(context, (parameters) => parameters)] }),
};

export async function splitItems<P>(context: NodeContext<P>, adapt: (given: P) => SplitOutParameters): Promise<Item[]> {
  const indexes = context.pending();
  const parametersOf = await context.parametersFor(indexes);
  const output: Item[] = [];
  let last: { parameters: P; splitter: Splitter } | undefined;
  for (const index of indexes) {
    const parameters = parametersOf(index);
    if (!last || last.parameters !== parameters) last = { parameters, splitter: new Splitter(adapt(parameters)) };
    last.splitter.split(context.items[index]!, index, output);
  }
  return output;
}
