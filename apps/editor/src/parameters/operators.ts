export interface Operator {
  type: string;
  operation: string;
  /** It has no right side. */
  singleValue?: true;
  rightType?: string;
}

type Labels = Record<string, string>;

const EQUALITY: Labels = { equals: 'equals', notEquals: 'does not equal' };
const PRESENCE: Labels = { exists: 'exists', notExists: 'does not exist', empty: 'is empty', notEmpty: 'is not empty' };
const CONTAINING: Labels = { contains: 'contains', notContains: 'does not contain' };

export const OPERAND_TYPES: [string, string][] = [
  ['string', 'Text'],
  ['number', 'Number'],
  ['boolean', 'Boolean'],
  ['dateTime', 'Date'],
  ['array', 'Array'],
  ['object', 'Object'],
];

const OPERATIONS: Record<string, Labels> = {
  string: {
    ...EQUALITY,
    ...CONTAINING,
    startsWith: 'starts with',
    notStartsWith: 'does not start with',
    endsWith: 'ends with',
    notEndsWith: 'does not end with',
    regex: 'matches the regex',
    notRegex: 'does not match the regex',
  },
  number: { ...EQUALITY, gt: 'is more than', lt: 'is less than', gte: 'is at least', lte: 'is at most' },
  boolean: { true: 'is true', false: 'is false', ...EQUALITY },
  dateTime: {
    ...EQUALITY,
    after: 'is after',
    before: 'is before',
    afterOrEquals: 'is not before',
    beforeOrEquals: 'is not after',
  },
  array: {
    ...CONTAINING,
    lengthEquals: 'has the length',
    lengthNotEquals: 'does not have the length',
    lengthGt: 'is longer than',
    lengthLt: 'is shorter than',
    lengthGte: 'is at least as long as',
    lengthLte: 'is at most as long as',
  },
};

export const operationsOf = (type: string): [string, string][] => Object.entries({ ...OPERATIONS[type], ...PRESENCE });

/** An operation that the type does not have gives way to the type's first. */
export function operatorOf(type: string, wanted?: string): Operator {
  const operations = operationsOf(type).map(([name]) => name);
  const operation = operations.find((name) => name === wanted) ?? operations[0]!;
  if (operation in PRESENCE || operation === 'true' || operation === 'false')
    return { type, operation, singleValue: true };
  return type === 'array'
    ? { type, operation, rightType: operation in CONTAINING ? 'any' : 'number' }
    : { type, operation };
}
