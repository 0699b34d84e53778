import type { NodeDescription } from '@millrace/node-kit';
import { disableDotNotation, fieldList } from '../lists/properties.ts';

export interface AggregateParameters {
  aggregate: 'aggregateIndividualFields' | 'aggregateAllItemData';
  fieldsToAggregate?: { fieldToAggregate?: { fieldToAggregate: string; outputFieldName?: string }[] };
  destinationFieldName?: string;
  include?: 'allFields' | 'specifiedFields' | 'allFieldsExcept';
  fieldsToInclude?: unknown;
  fieldsToExclude?: unknown;
  options: {
    disableDotNotation?: boolean;
    mergeLists?: boolean;
    keepMissing?: boolean;
    includeBinaries?: boolean;
    keepOnlyUnique?: boolean;
  };
}

const ALL_DATA = { show: { aggregate: ['aggregateAllItemData'] } };
const BY_FIELD = { show: { '/aggregate': ['aggregateIndividualFields'] } };

export const description: NodeDescription = {
  name: 'n8n-nodes-base.aggregate',
  displayName: 'Aggregate',
  description: 'Gathers the items, or some of their fields, into lists in one item.',
  version: [1],
  properties: [
    {
      name: 'aggregate',
      displayName: 'Aggregate',
      type: 'options',
      default: 'aggregateIndividualFields',
      options: [
        { name: 'Individual Fields', value: 'aggregateIndividualFields' },
        { name: 'All Item Data', value: 'aggregateAllItemData' },
      ],
    },
    {
      name: 'fieldsToAggregate',
      displayName: 'Fields to Aggregate',
      type: 'fixedCollection',
      default: {},
      typeOptions: { multipleValues: true },
      options: [
        {
          name: 'fieldToAggregate',
          displayName: 'Field',
          values: [
            { name: 'fieldToAggregate', displayName: 'Input Field Name', type: 'string', default: '' },
            { name: 'renameField', displayName: 'Rename Field', type: 'boolean', default: false },
            {
              name: 'outputFieldName',
              displayName: 'Output Field Name',
              type: 'string',
              default: '',
              displayOptions: { show: { renameField: [true] } },
            },
          ],
        },
      ],
      displayOptions: BY_FIELD,
    },
    {
      name: 'destinationFieldName',
      displayName: 'Put Output in Field',
      type: 'string',
      default: 'data',
      displayOptions: ALL_DATA,
    },
    {
      name: 'include',
      displayName: 'Include',
      type: 'options',
      default: 'allFields',
      options: [
        { name: 'All Fields', value: 'allFields' },
        { name: 'Specified Fields', value: 'specifiedFields' },
        { name: 'All Fields Except', value: 'allFieldsExcept' },
      ],
      displayOptions: ALL_DATA,
    },
    fieldList('fieldsToInclude', 'Fields to Include', { show: { include: ['specifiedFields'] } }),
    fieldList('fieldsToExclude', 'Fields to Exclude', { show: { include: ['allFieldsExcept'] } }),
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [
        { ...disableDotNotation, displayOptions: BY_FIELD },
        { name: 'mergeLists', displayName: 'Merge Lists', type: 'boolean', default: false, displayOptions: BY_FIELD },
        {
          name: 'keepMissing',
          displayName: 'Keep Missing and Null Values',
          type: 'boolean',
          default: false,
          displayOptions: BY_FIELD,
        },
        { name: 'includeBinaries', displayName: 'Include Files', type: 'boolean', default: false },
        {
          name: 'keepOnlyUnique',
          displayName: 'Keep Only Unique Files',
          description: 'Leaves out a file whose content is that of an earlier one.',
          type: 'boolean',
          default: false,
          displayOptions: { show: { includeBinaries: [true] } },
        },
      ],
    },
  ],
};
