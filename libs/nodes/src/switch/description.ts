import type { NodeDescription, Property } from '@millrace/node-kit';
import type { Conditions } from '../conditions/evaluator.ts';
import { legacyOperation, type LegacyRow, legacyTypes, legacyValue } from '../conditions/legacy.ts';
import { conditions, ignoreCase, looseTypeValidation } from '../conditions/properties.ts';

export interface SwitchParameters {
  mode: 'rules' | 'expression';
  output?: unknown;
  rules?: {
    values?: { conditions: Conditions; outputKey?: string }[];
    rules?: (LegacyRow & { output?: number; outputKey?: string })[];
  };
  // Versions 1 and 2.
  value1?: unknown;
  fallbackOutput?: number;
  outputsAmount?: number;
  // From version 3.
  numberOutputs?: number;
  options?: { fallbackOutput?: unknown; renameFallbackOutput?: string; allMatchingOutputs?: boolean };
}

const FROM_3 = { '@version': [{ _cnd: { gte: 3 } }] };
const LEGACY_RULES = { mode: ['rules'], '@version': [1, 2] };

const outputKey = { name: 'outputKey', displayName: 'Output Name', type: 'string', default: '' } as const;

const rules = {
  name: 'rules',
  displayName: 'Routing Rules',
  type: 'fixedCollection',
  default: {},
  typeOptions: { multipleValues: true },
} as const;

const outputCount = { displayName: 'Number of Outputs', type: 'number', default: 4, noDataExpression: true } as const;

const legacyRules = legacyTypes.flatMap(({ value: type }): Property[] => {
  const displayOptions = { show: { dataType: [type] } };
  const values: Property[] = [
    legacyOperation(type),
    legacyValue(type, 2),
    {
      name: 'output',
      displayName: 'Output',
      type: 'number',
      default: 0,
      displayOptions: { show: { '@version': [1] } },
    },
    { ...outputKey, displayOptions: { show: { '@version': [2] } } },
  ];
  return [
    { ...legacyValue(type, 1), displayOptions },
    { ...rules, options: [{ name: 'rules', displayName: 'Rule', values }], displayOptions },
  ];
});

export const description: NodeDescription = {
  name: 'n8n-nodes-base.switch',
  displayName: 'Switch',
  description: 'Sends each item to an output chosen by rules or by an expression.',
  version: [1, 2, 3, 3.1, 3.2, 3.3, 3.4],
  properties: [
    {
      name: 'mode',
      displayName: 'Mode',
      type: 'options',
      default: 'rules',
      noDataExpression: true,
      options: [
        { name: 'Rules', value: 'rules' },
        { name: 'Expression', value: 'expression' },
      ],
    },
    { ...outputCount, name: 'outputsAmount', displayOptions: { show: { mode: ['expression'], '@version': [2] } } },
    { ...outputCount, name: 'numberOutputs', displayOptions: { show: { mode: ['expression'], ...FROM_3 } } },
    {
      name: 'output',
      displayName: 'Output Index',
      description: 'Counts from 0.',
      type: 'number',
      default: 0,
      evaluation: 'keepType',
      displayOptions: { show: { mode: ['expression'] } },
    },
    {
      name: 'dataType',
      displayName: 'Data Type',
      type: 'options',
      default: 'number',
      noDataExpression: true,
      options: legacyTypes,
      displayOptions: { show: LEGACY_RULES },
    },
    ...legacyRules,
    {
      name: 'fallbackOutput',
      displayName: 'Fallback Output',
      description: 'Where items go that match no rule; -1 drops them.',
      type: 'number',
      default: -1,
      displayOptions: { show: LEGACY_RULES },
    },
    {
      ...rules,
      options: [
        {
          name: 'values',
          displayName: 'Rule',
          values: [
            conditions,
            { name: 'renameOutput', displayName: 'Rename Output', type: 'boolean', default: false },
            // A label for the canvas, so an expression in it must not be able to fail an item.
            { ...outputKey, evaluation: 'never', displayOptions: { show: { renameOutput: [true] } } },
          ],
        },
      ],
      displayOptions: { show: { mode: ['rules'], ...FROM_3 } },
    },
    { ...looseTypeValidation, displayOptions: { show: { '@version': [{ _cnd: { gte: 3.1 } }] } } },
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [
        {
          name: 'fallbackOutput',
          displayName: 'Fallback Output',
          description: 'Where items go that match no rule: "none", "extra" for an output of their own, or an index.',
          type: 'string',
          default: 'none',
          evaluation: 'keepType',
          noDataExpression: true,
        },
        {
          name: 'renameFallbackOutput',
          displayName: 'Name of the Fallback Output',
          type: 'string',
          default: '',
          evaluation: 'never',
        },
        { name: 'allMatchingOutputs', displayName: 'Send to All Matching Outputs', type: 'boolean', default: false },
        ignoreCase,
        { ...looseTypeValidation, displayOptions: { show: { '@version': [3] } } },
      ],
      displayOptions: { show: { mode: ['rules'], ...FROM_3 } },
    },
  ],
};
