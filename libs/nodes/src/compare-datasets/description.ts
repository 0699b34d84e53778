import { choice, collection, flag, type NodeDescription, rows, shownWhen, text } from '@millrace/node-kit';
import { disableDotNotation, fieldList } from '../lists/properties.ts';

export interface CompareParameters {
  mergeByFields: { values?: { field1: string; field2: string }[] };
  resolve: 'includeBoth' | 'preferInput1' | 'preferInput2' | 'mix';
  fuzzyCompare?: boolean;
  preferWhenMix?: 'input1' | 'input2';
  exceptWhenMix?: unknown;
  options: {
    skipFields?: unknown;
    fuzzyCompare?: boolean;
    disableDotNotation?: boolean;
    multipleMatches?: 'first' | 'all';
  };
}

const resolve = choice('resolve', 'When There Are Differences', {
  includeBoth: 'Include Both Versions',
  preferInput1: 'Use Input A',
  preferInput2: 'Use Input B',
  mix: 'Use a Mix',
});
const fuzzyCompare = flag('fuzzyCompare', 'Match a Value with the Text That Spells It');

export const description: NodeDescription = {
  name: 'n8n-nodes-base.compareDatasets',
  displayName: 'Compare Datasets',
  description: 'Sorts the items of two inputs into: only in A, same, different, only in B.',
  version: [1, 2, 2.1, 2.2, 2.3],
  properties: [
    rows('mergeByFields', 'Fields to Match', 'values', [
      text('field1', 'Input A Field'),
      text('field2', 'Input B Field'),
    ]),
    ...shownWhen({ '@version': [1, 2] }, [{ ...resolve, default: 'preferInput2' }]),
    resolve,
    fuzzyCompare,
    choice('preferWhenMix', 'Prefer', { input1: 'Input A', input2: 'Input B' }, { resolve: ['mix'] }),
    fieldList('exceptWhenMix', 'Except for These Fields', { show: { resolve: ['mix'] } }),
    collection('options', 'Options', [
      fieldList('skipFields', 'Fields Not to Compare'),
      fuzzyCompare,
      disableDotNotation,
      choice('multipleMatches', 'Multiple Matches', { first: 'First Only', all: 'All' }),
    ]),
  ],
};
