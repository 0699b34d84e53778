import { isObject, type Item, type NodeContext, type NodeType, selector, shownWhen } from '@millrace/node-kit';
import { type AggregateParameters, description as aggregate } from '../aggregate/description.ts';
import { aggregateItems } from '../aggregate/gather.ts';
import { description as limit, type LimitParameters } from '../limit/description.ts';
import { limitItems } from '../limit/index.ts';
import { comparison, type ComparisonParameters } from '../remove-duplicates/description.ts';
import { distinctItems } from '../remove-duplicates/within-input.ts';
import { description as sort, type SortParameters } from '../sort/description.ts';
import { sortItems } from '../sort/index.ts';
import { description as splitOut, type SplitOutParameters } from '../split-out/description.ts';
import { splitItems } from '../split-out/index.ts';
import { description as summarize, type SummarizeParameters } from '../summarize/description.ts';
import { summarizeItems } from '../summarize/index.ts';

type ItemListsParameters =
  | ({ operation: 'splitOutItems' } & SplitOutParameters)
  | ({ operation: 'aggregateItems' | 'concatenateItems' } & AggregateParameters)
  | ({ operation: 'limit' } & LimitParameters)
  | ({ operation: 'removeDuplicates' } & ComparisonParameters)
  | ({ operation: 'sort' } & SortParameters)
  | ({ operation: 'summarize' } & SummarizeParameters);

/** Summarize's version that behaves as this node does. */
const SUMMARIZE_VERSION = 1;

export const itemLists: NodeType<ItemListsParameters> = {
  description: {
    name: 'n8n-nodes-base.itemLists',
    displayName: 'Item Lists',
    description: 'Split Out, Aggregate, Limit, Remove Duplicates, Sort and Summarize in one older node.',
    version: [1, 2, 2.1, 2.2, 3, 3.1],
    properties: [
      selector('resource', 'Resource', { itemList: 'Item List' }),
      selector('operation', 'Operation', {
        splitOutItems: 'Split Out',
        concatenateItems: 'Aggregate',
        aggregateItems: 'Aggregate (before version 3)',
        limit: 'Limit',
        removeDuplicates: 'Remove Duplicates',
        sort: 'Sort',
        summarize: 'Summarize',
      }),
      ...shownWhen({ operation: ['splitOutItems'] }, splitOut.properties),
      ...shownWhen({ operation: ['aggregateItems', 'concatenateItems'] }, aggregate.properties),
      ...shownWhen({ operation: ['limit'] }, limit.properties),
      ...shownWhen({ operation: ['removeDuplicates'] }, comparison),
      ...shownWhen({ operation: ['sort'] }, sort.properties),
      ...shownWhen({ operation: ['summarize'] }, summarize.properties),
    ],
  },
  run: async (context) => ({ outputs: [await operate(context)] }),
};

async function operate(context: NodeContext<ItemListsParameters>): Promise<Item[]> {
  const parameters = withNameLists(await context.parameters());
  switch (parameters.operation) {
    case 'splitOutItems':
      return splitItems(context, (given) => withNameLists(given) as SplitOutParameters);
    case 'aggregateItems':
    case 'concatenateItems':
      return [aggregateItems(context.items, parameters, (message) => context.warn(message))];
    case 'limit':
      return limitItems(context.items, parameters);
    case 'removeDuplicates':
      return distinctItems(context.items, parameters);
    case 'sort':
      return sortItems(context, parameters);
    case 'summarize':
      return summarizeItems(context, parameters, SUMMARIZE_VERSION);
  }
}

/** Before version 3, a list of names is `{fields: [{fieldName}]}`. */
function withNameLists(parameters: ItemListsParameters): ItemListsParameters {
  const lists = Object.entries(parameters).flatMap(([name, list]: [string, unknown]) => {
    if (!/^fieldsTo(?:Include|Exclude|Compare)$/.test(name) || !isObject(list)) return [];
    return [[name, [list.fields ?? []].flat().map((row) => (isObject(row) ? (row.fieldName ?? '') : row))] as const];
  });
  return { ...parameters, ...Object.fromEntries(lists) };
}
