import type { NodeType } from '@millrace/node-kit';
import { routeTwoWays, type TwoWayParameters, twoWayProblems } from '../conditions/two-way.ts';
import { description } from './description.ts';

export const filter: NodeType<TwoWayParameters> = {
  description,
  traits: (parameters, version) => ({ outputs: 1, problems: twoWayProblems(parameters, version) }),
  async run(context) {
    const result = await routeTwoWays(context);
    // Discards are recorded as a second list, unless the error output has that place.
    if (context.onError === 'continueErrorOutput') result.outputs.length = 1;
    return result;
  },
};
