import type { NodeContext, Outputs, Property } from '@millrace/node-kit';
import { conditionProblems, type Conditions } from './evaluator.ts';
import { fromLegacy, legacyOperation, type LegacyRow, type LegacyType, legacyTypes, legacyValue } from './legacy.ts';
import { conditions, ignoreCase, looseTypeValidation } from './properties.ts';
import { routeItems, type Router } from './route.ts';

// What If and Filter share: one list of conditions, which sends each item to output 0 or 1.

type LegacyGroups = Partial<Record<LegacyType, LegacyRow[]>>;

export interface TwoWayParameters {
  conditions: Conditions | LegacyGroups;
  /** If 1. */
  combineOperation?: 'all' | 'any';
  /** Filter 1. */
  combineConditions?: 'AND' | 'OR';
}

const FROM_2 = { show: { '@version': [{ _cnd: { gte: 2 } }] } };

export const twoWayProperties: Property[] = [
  {
    name: 'conditions',
    displayName: 'Conditions',
    type: 'fixedCollection',
    default: {},
    typeOptions: { multipleValues: true },
    options: legacyTypes.map(({ name, value: type }) => ({
      name: type,
      displayName: name,
      values: [
        legacyValue(type, 1),
        legacyOperation(type),
        { ...legacyValue(type, 2), displayOptions: { hide: { operation: ['isEmpty', 'isNotEmpty'] } } },
      ],
    })),
    displayOptions: { show: { '@version': [1] } },
  },
  { ...conditions, displayOptions: FROM_2 },
  { ...looseTypeValidation, displayOptions: { show: { '@version': [{ _cnd: { gte: 2.1 } }] } } },
  {
    name: 'options',
    displayName: 'Options',
    type: 'collection',
    default: {},
    options: [ignoreCase, { ...looseTypeValidation, displayOptions: { show: { '@version': [2] } } }],
    displayOptions: FROM_2,
  },
];

const router: Router<TwoWayParameters> = {
  choose: (parameters, evaluator) => (evaluator.holds(parameters.conditions as Conditions) ? 0 : 1),
  passTo: 1,
};

const legacyRouter: Router<TwoWayParameters> = {
  choose({ conditions: groups, combineOperation, combineConditions }, evaluator) {
    const rows = legacyTypes.flatMap(({ value: type }) => (groups as LegacyGroups)[type] ?? []);
    const combinator = combineOperation === 'any' || combineConditions === 'OR' ? 'or' : 'and';
    return evaluator.holds({ conditions: rows.map((row) => fromLegacy(row.value1, row)), combinator }) ? 0 : 1;
  },
  passTo: 1,
};

export function routeTwoWays(context: NodeContext<TwoWayParameters>): Promise<Outputs> {
  return routeItems(context, context.version < 2 ? legacyRouter : router);
}

export function twoWayProblems(parameters: TwoWayParameters, version: number): string[] {
  return version < 2 ? [] : conditionProblems(parameters.conditions, 'conditions');
}
