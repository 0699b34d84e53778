import type { NodeDescription } from '@millrace/node-kit';
import { disableDotNotation } from '../lists/properties.ts';

export interface SortParameters {
  type: 'simple' | 'random' | 'code';
  sortFieldsUi?: { sortField?: { fieldName: string; order: 'ascending' | 'descending' }[] };
  code?: string;
  options?: { disableDotNotation?: boolean };
}

const SIMPLE = { show: { type: ['simple'] } };

export const description: NodeDescription = {
  name: 'n8n-nodes-base.sort',
  displayName: 'Sort',
  description: 'Orders the items by fields, by code, or at random.',
  version: [1],
  properties: [
    {
      name: 'type',
      displayName: 'Type',
      type: 'options',
      default: 'simple',
      options: [
        { name: 'By Fields', value: 'simple' },
        { name: 'Random', value: 'random' },
        { name: 'Code', value: 'code' },
      ],
    },
    {
      name: 'sortFieldsUi',
      displayName: 'Fields to Sort By',
      type: 'fixedCollection',
      default: {},
      typeOptions: { multipleValues: true },
      options: [
        {
          name: 'sortField',
          displayName: 'Field',
          values: [
            { name: 'fieldName', displayName: 'Field Name', type: 'string', default: '', required: true },
            {
              name: 'order',
              displayName: 'Order',
              type: 'options',
              default: 'ascending',
              options: [
                { name: 'Ascending', value: 'ascending' },
                { name: 'Descending', value: 'descending' },
              ],
            },
          ],
        },
      ],
      displayOptions: SIMPLE,
    },
    {
      name: 'code',
      displayName: 'Code',
      description: 'JavaScript that compares the items a and b, and returns a negative number when a comes first.',
      type: 'string',
      default: '',
      required: true,
      evaluation: 'never',
      displayOptions: { show: { type: ['code'] } },
    },
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [disableDotNotation],
      displayOptions: SIMPLE,
    },
  ],
};
