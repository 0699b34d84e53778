import { type Item, NodeError, type NodeType } from '@millrace/node-kit';
import { checkPairCount, entriesOf } from '../merge/entries.ts';
import { findPartners, keyOfFields } from '../merge/matching.ts';
import { Comparer } from './comparer.ts';
import { type CompareParameters, description } from './description.ts';

export const compareDatasets: NodeType<CompareParameters> = {
  description,
  traits: () => ({ inputs: 2, outputs: 4, outputNames: ['only in A', 'same', 'different', 'only in B'] }),
  async run(context) {
    const parameters = await context.parameters();
    const pairs = parameters.mergeByFields.values ?? [];
    if (pairs.length === 0 || pairs.some(({ field1, field2 }) => !field1 || !field2)) {
      throw new NodeError('Name the fields to match in both inputs', { parameter: 'mergeByFields' });
    }
    const fuzzyCompare = Boolean(parameters.fuzzyCompare || parameters.options.fuzzyCompare);
    const options = { ...parameters.options, fuzzyCompare };
    const [first, second] = [entriesOf(context.items, 0), entriesOf(context.inputs[1] ?? [], 1)];
    const firstKey = keyOfFields(
      pairs.map(({ field1 }) => field1),
      options,
    );
    const secondKey = keyOfFields(
      pairs.map(({ field2 }) => field2),
      options,
    );
    const partners = findPartners(first, firstKey, second, secondKey).map((found) =>
      options.multipleMatches === 'all' ? found : found.slice(0, 1),
    );
    checkPairCount(partners.reduce((count, found) => count + found.length, 0));

    const comparer = new Comparer(parameters, fuzzyCompare);
    const same: Item[] = [];
    const different: Item[] = [];
    for (const [index, a] of first.entries()) {
      for (const b of partners[index]!) {
        if (comparer.areSame(a.json, b.json)) same.push(parameters.resolve === 'preferInput2' ? b : a);
        else if (parameters.resolve === 'preferInput1') different.push(a);
        else if (parameters.resolve === 'preferInput2') different.push(b);
        else different.push({ json: comparer.combine(a.json, b.json), pairedItem: [a.pairedItem, b.pairedItem] });
      }
    }
    const matched = new Set(partners.flat());
    const onlyInA = first.filter((_, index) => partners[index]!.length === 0);
    return { outputs: [onlyInA, same, different, second.filter((entry) => !matched.has(entry))] };
  },
};
