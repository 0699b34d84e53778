import { collection, flag, type NodeDescription, type Property, selector, shownWhen } from '@millrace/node-kit';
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

export const description: NodeDescription = {
  name: 'n8n-nodes-base.removeDuplicates',
  displayName: 'Remove Duplicates',
  description: 'Keeps the first of equal items.',
  version: [1, 1.1, 2],
  properties: [selector('operation', 'Operation', { removeDuplicateInputItems: 'Within the Input' }), ...comparison],
};
