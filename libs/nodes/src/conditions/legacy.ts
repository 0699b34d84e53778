import type { Property } from '@millrace/node-kit';
import type { Condition } from './evaluator.ts';

// The conditions of If 1, Filter 1, and Switch 1 and 2: grouped by type, and with operators of their own.

export type LegacyType = 'boolean' | 'dateTime' | 'number' | 'string';

export interface LegacyRow {
  value1?: unknown;
  operation: string;
  value2?: unknown;
}

const EQUALITY = { equal: 'Equal', notEqual: 'Not Equal' };
const EMPTINESS = { isEmpty: 'Is Empty', isNotEmpty: 'Is Not Empty' };

/** The first operation of a type is its default. */
const TYPES: Record<LegacyType, { label: string; blank: unknown; operations: Record<string, string> }> = {
  boolean: { label: 'Boolean', blank: false, operations: EQUALITY },
  dateTime: { label: 'Date & Time', blank: '', operations: { after: 'Is After', before: 'Is Before' } },
  number: {
    label: 'Number',
    blank: 0,
    operations: {
      smaller: 'Smaller',
      smallerEqual: 'Smaller or Equal',
      ...EQUALITY,
      larger: 'Larger',
      largerEqual: 'Larger or Equal',
      ...EMPTINESS,
    },
  },
  string: {
    label: 'String',
    blank: '',
    operations: {
      ...EQUALITY,
      contains: 'Contains',
      notContains: 'Does Not Contain',
      startsWith: 'Starts With',
      notStartsWith: 'Does Not Start With',
      endsWith: 'Ends With',
      notEndsWith: 'Does Not End With',
      regex: 'Matches Regex',
      notRegex: 'Does Not Match Regex',
      ...EMPTINESS,
    },
  },
};

export const legacyTypes = (Object.keys(TYPES) as LegacyType[]).map((value) => ({ name: TYPES[value].label, value }));

export function legacyValue(type: LegacyType, side: 1 | 2): Property {
  return {
    name: `value${side}`,
    displayName: `Value ${side}`,
    type,
    default: TYPES[type].blank,
    evaluation: 'keepType',
  };
}

export function legacyOperation(type: LegacyType): Property {
  const options = Object.entries(TYPES[type].operations).map(([value, name]) => ({ name, value }));
  return { name: 'operation', displayName: 'Operation', type: 'options', default: options[0]!.value, options };
}

export function fromLegacy(leftValue: unknown, { operation, value2 }: LegacyRow): Condition {
  return { leftValue, rightValue: value2, operator: { type: 'legacy', operation } };
}
