import { type Item, type NodeContext, NodeError, type NodeType } from '@millrace/node-kit';
import { description, type SummarizeParameters } from './description.ts';
import { Summarizer } from './groups.ts';

export const summarize: NodeType<SummarizeParameters> = {
  description,
  run: async (context) => ({ outputs: [summarizeItems(context, await context.parameters(), context.version)] }),
};

export function summarizeItems(
  context: NodeContext<unknown>,
  parameters: SummarizeParameters,
  version: number,
): Item[] {
  const summarizer = new Summarizer(context.items, parameters, version);
  const absent = summarizer.absentField();
  if (absent !== undefined) {
    const message = `No item has the field "${absent}"`;
    if (version === 1 && !parameters.options.continueIfFieldNotFound) {
      throw new NodeError(message, { parameter: 'fieldsToSummarize' });
    }
    context.warn(message);
  }
  return summarizer.summarize();
}
