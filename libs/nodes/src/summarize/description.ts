import type { NodeDescription } from '@millrace/node-kit';
import { disableDotNotation, fieldList } from '../lists/properties.ts';

export interface Summary {
  aggregation: 'append' | 'average' | 'concatenate' | 'count' | 'countUnique' | 'max' | 'min' | 'sum';
  field: string;
  includeEmpty?: boolean;
  separateBy?: string;
  customSeparator?: string;
}

export interface SummarizeParameters {
  fieldsToSummarize: { values?: Summary[] };
  fieldsToSplitBy: unknown;
  options: {
    continueIfFieldNotFound?: boolean;
    disableDotNotation?: boolean;
    outputFormat?: 'separateItems' | 'singleItem';
    skipEmptySplitFields?: boolean;
  };
}

export const description: NodeDescription = {
  name: 'n8n-nodes-base.summarize',
  displayName: 'Summarize',
  description: 'Counts, sums or collects fields over all items, or for each group of them.',
  version: [1, 1.1],
  properties: [
    {
      name: 'fieldsToSummarize',
      displayName: 'Fields to Summarize',
      type: 'fixedCollection',
      default: {},
      typeOptions: { multipleValues: true },
      options: [
        {
          name: 'values',
          displayName: 'Summary',
          values: [
            {
              name: 'aggregation',
              displayName: 'Aggregation',
              type: 'options',
              default: 'count',
              options: [
                { name: 'Append', value: 'append' },
                { name: 'Average', value: 'average' },
                { name: 'Concatenate', value: 'concatenate' },
                { name: 'Count', value: 'count' },
                { name: 'Count Unique', value: 'countUnique' },
                { name: 'Max', value: 'max' },
                { name: 'Min', value: 'min' },
                { name: 'Sum', value: 'sum' },
              ],
            },
            { name: 'field', displayName: 'Field', type: 'string', default: '' },
            {
              name: 'includeEmpty',
              displayName: 'Include Empty Values',
              type: 'boolean',
              default: false,
              displayOptions: { show: { aggregation: ['append', 'concatenate', 'count', 'countUnique'] } },
            },
            {
              name: 'separateBy',
              displayName: 'Separator',
              type: 'options',
              default: ',',
              options: [
                { name: 'Comma', value: ',' },
                { name: 'Comma and Space', value: ', ' },
                { name: 'New Line', value: '\n' },
                { name: 'None', value: '' },
                { name: 'Space', value: ' ' },
                { name: 'Other', value: 'other' },
              ],
              displayOptions: { show: { aggregation: ['concatenate'] } },
            },
            {
              name: 'customSeparator',
              displayName: 'Custom Separator',
              type: 'string',
              default: '',
              displayOptions: { show: { separateBy: ['other'] } },
            },
          ],
        },
      ],
    },
    fieldList('fieldsToSplitBy', 'Fields to Group By'),
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [
        {
          name: 'continueIfFieldNotFound',
          displayName: 'Continue If No Item Has a Field',
          type: 'boolean',
          default: false,
          displayOptions: { hide: { '@version': [1.1] } },
        },
        disableDotNotation,
        {
          name: 'outputFormat',
          displayName: 'Output Format',
          type: 'options',
          default: 'separateItems',
          options: [
            { name: 'One Item for Each Group', value: 'separateItems' },
            { name: 'All Groups in One Item', value: 'singleItem' },
          ],
        },
        { name: 'skipEmptySplitFields', displayName: 'Ignore Items Without a Group', type: 'boolean', default: false },
      ],
    },
  ],
};
