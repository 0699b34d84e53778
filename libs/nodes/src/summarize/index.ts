import { NodeError, type NodeType } from '@millrace/node-kit';
import { description, type SummarizeParameters } from './description.ts';
import { Summarizer } from './groups.ts';

export const summarize: NodeType<SummarizeParameters> = {
  description,
  async run(context) {
    const parameters = await context.parameters();
    const summarizer = new Summarizer(context.items, parameters, context.version);
    const absent = summarizer.absentField();
    if (absent !== undefined) {
      const message = `No item has the field "${absent}"`;
      if (context.version === 1 && !parameters.options.continueIfFieldNotFound) {
        throw new NodeError(message, { parameter: 'fieldsToSummarize' });
      }
      context.warn(message);
    }
    return { outputs: [summarizer.summarize()] };
  },
};
