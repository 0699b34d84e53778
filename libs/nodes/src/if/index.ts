import type { NodeType } from '@millrace/node-kit';
import { routeTwoWays, type TwoWayParameters, twoWayProblems } from '../conditions/two-way.ts';
import { description } from './description.ts';

export const ifNode: NodeType<TwoWayParameters> = {
  description,
  traits: (parameters, version) => ({
    outputs: 2,
    outputNames: ['true', 'false'],
    problems: twoWayProblems(parameters, version),
  }),
  run: routeTwoWays,
};
