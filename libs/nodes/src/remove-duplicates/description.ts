import {
  anyValue,
  collection,
  flag,
  number,
  text,
  type NodeDescription,
  type Property,
  selector,
  shownWhen,
} from '@millrace/node-kit';
import { disableDotNotation, fieldList } from '../lists/properties.ts';

export interface ComparisonParameters {
  compare: 'allFields' | 'allFieldsExcept' | 'selectedFields';
  fieldsToCompare?: unknown;
  fieldsToExclude?: unknown;
  options?: { disableDotNotation?: boolean; removeOtherFields?: boolean };
}

export const comparison: Property[] = [
  selector('compare', 'Compare', {
    allFields: 'All Fields',
    allFieldsExcept: 'All Fields Except',
    selectedFields: 'Selected Fields',
  }),
  fieldList('fieldsToExclude', 'Fields to Exclude', { show: { compare: ['allFieldsExcept'] } }),
  fieldList('fieldsToCompare', 'Fields to Compare', { show: { compare: ['selectedFields'] } }),
  ...shownWhen({ compare: ['allFieldsExcept', 'selectedFields'] }, [
    collection('options', 'Options', [disableDotNotation, flag('removeOtherFields', 'Keep Only the Compared Fields')]),
  ]),
];

export interface Parameters extends ComparisonParameters {
  operation: 'removeDuplicateInputItems' | 'removeItemsSeenInPreviousExecutions' | 'clearDeduplicationHistory';
  logic?: 'removeItemsWithAlreadySeenKeyValues' | 'removeItemsUpToStoredIncrementalKey' | 'removeItemsUpToStoredDate';
  dedupeValue?: unknown;
  incrementalDedupeValue?: unknown;
  dateDedupeValue?: string;
  options?: ComparisonParameters['options'] & { scope?: 'node' | 'workflow'; historySize?: number };
}

const scope = selector('scope', 'History of', { node: 'This Node', workflow: 'The Workflow' });

export const description: NodeDescription = {
  name: 'n8n-nodes-base.removeDuplicates',
  displayName: 'Remove Duplicates',
  description: 'Keeps the first of equal items, within its input or across executions.',
  version: [1, 1.1, 2],
  properties: [
    selector('operation', 'Operation', {
      removeDuplicateInputItems: 'Within the Input',
      removeItemsSeenInPreviousExecutions: 'Across Executions',
      clearDeduplicationHistory: 'Clear the History',
    }),
    ...shownWhen({ operation: ['removeDuplicateInputItems'] }, comparison),
    ...shownWhen({ operation: ['removeItemsSeenInPreviousExecutions'] }, [
      selector('logic', 'Keep Items Whose Value Is', {
        removeItemsWithAlreadySeenKeyValues: 'New',
        removeItemsUpToStoredIncrementalKey: 'Higher Than Any Before',
        removeItemsUpToStoredDate: 'Later Than Any Before',
      }),
      collection('options', 'Options', [scope, number('historySize', 'Most Keys', 10_000)]),
    ]),
    ...shownWhen({ logic: ['removeItemsWithAlreadySeenKeyValues'] }, [anyValue('dedupeValue', 'Value')]),
    ...shownWhen({ logic: ['removeItemsUpToStoredIncrementalKey'] }, [anyValue('incrementalDedupeValue', 'Number')]),
    ...shownWhen({ logic: ['removeItemsUpToStoredDate'] }, [{ ...text('dateDedupeValue', 'Date'), type: 'dateTime' }]),
    ...shownWhen({ operation: ['clearDeduplicationHistory'] }, [
      selector('mode', 'Mode', { cleanDatabase: 'Forget Everything' }),
      collection('options', 'Options', [scope]),
    ]),
  ],
};
