import type { NodeDescription } from '@millrace/node-kit';
import { disableDotNotation, fieldList } from '../lists/properties.ts';

export interface SplitOutParameters {
  fieldToSplitOut: unknown;
  include: 'noOtherFields' | 'allOtherFields' | 'selectedOtherFields';
  fieldsToInclude?: unknown;
  options: { disableDotNotation?: boolean; destinationFieldName?: string; includeBinary?: boolean };
}

export const description: NodeDescription = {
  name: 'n8n-nodes-base.splitOut',
  displayName: 'Split Out',
  description: 'Makes one item of each element of a list. "$binary" makes one of each file.',
  version: [1],
  properties: [
    { ...fieldList('fieldToSplitOut', 'Fields to Split Out'), required: true },
    {
      name: 'include',
      displayName: 'Include',
      type: 'options',
      default: 'noOtherFields',
      options: [
        { name: 'No Other Fields', value: 'noOtherFields' },
        { name: 'All Other Fields', value: 'allOtherFields' },
        { name: 'Selected Other Fields', value: 'selectedOtherFields' },
      ],
    },
    fieldList('fieldsToInclude', 'Fields to Include', { show: { include: ['selectedOtherFields'] } }),
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [
        disableDotNotation,
        {
          name: 'destinationFieldName',
          displayName: 'Destination Field Name',
          description: 'One name for each field that is split, with commas between them.',
          type: 'string',
          default: '',
        },
        { name: 'includeBinary', displayName: 'Include Files', type: 'boolean', default: false },
      ],
    },
  ],
};
