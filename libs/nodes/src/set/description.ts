import type { DisplayOptions, NodeDescription, Property } from '@millrace/node-kit';

export type Include = 'all' | 'none' | 'selected' | 'except';

export interface Assignment {
  name?: unknown;
  type?: unknown;
  value?: unknown;
}

type ValueKey = `${'string' | 'number' | 'boolean' | 'array' | 'object'}Value`;

export interface SetParameters {
  // Versions 1 and 2.
  keepOnlySet?: boolean;
  values?: Partial<Record<'boolean' | 'number' | 'string', Assignment[]>>;
  // From version 3.
  mode?: 'manual' | 'raw';
  jsonOutput?: unknown;
  fields?: { values?: ({ name: string; type: ValueKey } & Partial<Record<ValueKey, unknown>>)[] };
  assignments?: { assignments?: Assignment[] };
  includeOtherFields?: boolean;
  include?: Include;
  includeFields?: unknown;
  excludeFields?: unknown;
  options: { dotNotation?: boolean; ignoreConversionErrors?: boolean; includeBinary?: boolean; stripBinary?: boolean };
}

const FROM_3 = { '@version': [{ _cnd: { gte: 3 } }] };
const FROM_3_3 = { '@version': [{ _cnd: { gte: 3.3 } }] };
const LEGACY: DisplayOptions = { show: { '@version': [1, 2] } };

const name: Property = { name: 'name', displayName: 'Name', type: 'string', default: '' };

const legacyGroups = (
  [
    ['boolean', 'Boolean', false],
    ['number', 'Number', 0],
    ['string', 'String', ''],
  ] as const
).map(([type, displayName, value]) => ({
  name: type,
  displayName,
  values: [
    { ...name, default: 'propertyName' },
    { name: 'value', displayName: 'Value', type, default: value, evaluation: 'keepType' },
  ] satisfies Property[],
}));

function fieldValue(key: ValueKey, value: string): Property {
  const common = { name: key, displayName: 'Value', default: value, displayOptions: { show: { type: [key] } } };
  return key === 'objectValue' ? { ...common, type: 'json' } : { ...common, type: 'string', evaluation: 'keepType' };
}

export const description: NodeDescription = {
  name: 'n8n-nodes-base.set',
  displayName: 'Edit Fields (Set)',
  description: 'Adds, changes and removes the fields of each item.',
  version: [1, 2, 3, 3.1, 3.2, 3.3, 3.4, 3.5],
  properties: [
    { name: 'keepOnlySet', displayName: 'Keep Only Set', type: 'boolean', default: false, displayOptions: LEGACY },
    {
      name: 'values',
      displayName: 'Values to Set',
      type: 'fixedCollection',
      default: {},
      typeOptions: { multipleValues: true },
      options: legacyGroups,
      displayOptions: LEGACY,
    },
    {
      name: 'mode',
      displayName: 'Mode',
      type: 'options',
      default: 'manual',
      noDataExpression: true,
      options: [
        { name: 'Field by Field', value: 'manual' },
        { name: 'JSON', value: 'raw' },
      ],
      displayOptions: { show: FROM_3 },
    },
    {
      name: 'jsonOutput',
      displayName: 'JSON',
      type: 'json',
      default: '{\n  "my_field_1": "value",\n  "my_field_2": 1\n}\n',
      displayOptions: { show: { mode: ['raw'] } },
    },
    {
      name: 'fields',
      displayName: 'Fields to Set',
      type: 'fixedCollection',
      default: {},
      typeOptions: { multipleValues: true },
      options: [
        {
          name: 'values',
          displayName: 'Field',
          values: [
            name,
            {
              name: 'type',
              displayName: 'Type',
              type: 'options',
              default: 'stringValue',
              options: [
                { name: 'String', value: 'stringValue' },
                { name: 'Number', value: 'numberValue' },
                { name: 'Boolean', value: 'booleanValue' },
                { name: 'Array', value: 'arrayValue' },
                { name: 'Object', value: 'objectValue' },
              ],
            },
            fieldValue('stringValue', ''),
            fieldValue('numberValue', ''),
            fieldValue('booleanValue', 'true'),
            fieldValue('arrayValue', ''),
            fieldValue('objectValue', '{}'),
          ],
        },
      ],
      displayOptions: { show: { mode: ['manual'], '@version': [3, 3.1, 3.2] } },
    },
    {
      name: 'assignments',
      displayName: 'Fields to Set',
      type: 'assignmentCollection',
      default: {},
      displayOptions: { show: { mode: ['manual'], ...FROM_3_3 } },
    },
    {
      name: 'includeOtherFields',
      displayName: 'Include Other Input Fields',
      type: 'boolean',
      default: false,
      displayOptions: { show: FROM_3_3 },
    },
    {
      name: 'include',
      displayName: 'Input Fields to Include',
      type: 'options',
      default: 'all',
      options: [
        { name: 'All', value: 'all' },
        { name: 'None', value: 'none' },
        { name: 'Selected', value: 'selected' },
        { name: 'All Except', value: 'except' },
      ],
      displayOptions: { show: FROM_3, hide: { includeOtherFields: [false] } },
    },
    {
      name: 'includeFields',
      displayName: 'Fields to Include',
      description: 'Names with commas between them. A nested field comes out under its last key.',
      type: 'string',
      default: '',
      evaluation: 'keepType',
      displayOptions: { show: { include: ['selected'] } },
    },
    {
      name: 'excludeFields',
      displayName: 'Fields to Exclude',
      description: 'Names with commas between them.',
      type: 'string',
      default: '',
      evaluation: 'keepType',
      displayOptions: { show: { include: ['except'] } },
    },
    {
      name: 'duplicateItem',
      displayName: 'Duplicate Item',
      description: 'An aid for trying a workflow by hand. It never applies to a published workflow.',
      type: 'boolean',
      default: false,
      displayOptions: { show: FROM_3 },
    },
    {
      name: 'duplicateCount',
      displayName: 'Duplicate Item Count',
      type: 'number',
      default: 0,
      displayOptions: { show: { duplicateItem: [true] } },
    },
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [
        { name: 'dotNotation', displayName: 'Support Dot Notation', type: 'boolean', default: true },
        {
          name: 'ignoreConversionErrors',
          displayName: 'Ignore Type Conversion Errors',
          description: 'Keeps a value that does not convert as it is.',
          type: 'boolean',
          default: false,
          displayOptions: { show: { '/mode': ['manual'] } },
        },
        {
          name: 'includeBinary',
          displayName: 'Include Files',
          type: 'boolean',
          default: true,
          displayOptions: { show: { '@version': [3, 3.1, 3.2, 3.3] } },
        },
        {
          name: 'stripBinary',
          displayName: 'Strip Files',
          type: 'boolean',
          default: true,
          displayOptions: { show: { '@version': [{ _cnd: { gte: 3.4 } }], '/includeOtherFields': [true] } },
        },
      ],
    },
  ],
};
