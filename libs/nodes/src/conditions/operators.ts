import { describeValue, type Json, NodeError, tryConvert } from '@millrace/node-kit';
import type { OperandType } from './operands.ts';

type Test<L, R = L> = (left: L, right: R, ignoreCase: boolean) => boolean;
type Maybe<T> = T | null | undefined;

/** An operator without `right` does not look at that side. One with `matches` wants that result from a regex. */
export type Operator = { left: OperandType; right?: OperandType } & ({ test: Test<never> } | { matches: boolean });

type Operations = Record<string, Operator>;

function not<L, R>(test: Test<L, R>): Test<L, R> {
  return (left, right, ignoreCase) => !test(left, right, ignoreCase);
}

function operations(left: OperandType, right: OperandType | undefined, tests: Record<string, Test<never>>): Operations {
  return Object.fromEntries(Object.entries(tests).map(([name, test]) => [name, { left, right, test }]));
}

function regexes(type: OperandType): Operations {
  return { regex: { left: type, right: type, matches: true }, notRegex: { left: type, right: type, matches: false } };
}

function exists(value: unknown): boolean {
  return value !== undefined && value !== null && !Number.isNaN(value);
}

function isEmpty(value: unknown): boolean {
  if (!exists(value) || value === '') return true;
  return typeof value === 'object' && (Array.isArray(value) ? value : Object.keys(value!)).length === 0;
}

function presence(type: OperandType): Operations {
  return operations(type, undefined, { exists, notExists: not(exists), empty: isEmpty, notEmpty: not(isEmpty) });
}

function onText(test: (left: string, right: string) => boolean): Test<Maybe<string>> {
  return (left, right, ignoreCase) =>
    ignoreCase ? test(left?.toLowerCase() ?? '', right?.toLowerCase() ?? '') : test(left ?? '', right ?? '');
}

function onDates(test: (left: number, right: number) => boolean): Test<Maybe<number>> {
  return (left, right) => typeof left === 'number' && typeof right === 'number' && test(left, right);
}

function onLength(test: (left: number, right: number) => boolean): Test<Maybe<Json[]>, number> {
  return (left, right) => test(left?.length ?? 0, right);
}

// JavaScript's own comparisons give the rules for numbers: null orders like 0, and undefined fails every ordering.
const equal = (left: unknown, right: unknown): boolean => left === right;
const greater = (left: number, right: number): boolean => left > right;
const less = (left: number, right: number): boolean => left < right;
const atLeast = (left: number, right: number): boolean => left >= right;
const atMost = (left: number, right: number): boolean => left <= right;
const unequal = (left: unknown, right: unknown): boolean => left !== right;

const contains = onText((left, right) => left.includes(right));
const startsWith = onText((left, right) => left.startsWith(right));
const endsWith = onText((left, right) => left.endsWith(right));

const hasElement: Test<Maybe<Json[]>, Json> = (list, wanted, ignoreCase) => {
  if (!list) return false;
  if (!ignoreCase || typeof wanted !== 'string') return list.includes(wanted);
  const lower = wanted.toLowerCase();
  return list.some((element) => typeof element === 'string' && element.toLowerCase() === lower);
};

/** How version 1 reads any value as text. */
export function legacyText(value: unknown): string {
  return Array.isArray(value) ? value.map(legacyText).join() : value ? tryConvert(value, 'string')! : '';
}

function legacyOrder(test: (left: number, right: number) => boolean): Test<number> {
  return (left, right) => test(left || 0, right || 0);
}

function legacyAffix(test: Test<Maybe<string>>): Test<unknown> {
  return (left, right) => {
    if (typeof left !== 'string') throw new NodeError(`A condition on text was given ${describeValue(left)}`);
    return test(left, tryConvert(right, 'string'), false);
  };
}

const legacyContains: Test<unknown> = (left, right) => legacyText(left).includes(legacyText(right));

const byType: Record<string, Operations> = {
  string: {
    ...presence('string'),
    ...regexes('string'),
    ...operations('string', 'string', {
      equals: onText(equal),
      notEquals: onText(unequal),
      contains,
      notContains: not(contains),
      startsWith,
      notStartsWith: not(startsWith),
      endsWith,
      notEndsWith: not(endsWith),
    }),
  },
  number: {
    ...presence('number'),
    ...operations('number', 'number', {
      equals: equal,
      notEquals: unequal,
      gt: greater,
      lt: less,
      gte: atLeast,
      lte: atMost,
    }),
  },
  dateTime: {
    ...presence('dateTime'),
    ...operations('dateTime', 'dateTime', {
      equals: onDates(equal),
      notEquals: onDates(unequal),
      after: onDates(greater),
      before: onDates(less),
      afterOrEquals: onDates(atLeast),
      beforeOrEquals: onDates(atMost),
    }),
  },
  boolean: {
    ...presence('boolean'),
    ...operations('boolean', undefined, { true: Boolean, false: not(Boolean) }),
    ...operations('boolean', 'boolean', { equals: equal, notEquals: unequal }),
  },
  array: {
    ...presence('array'),
    ...operations('array', 'any', { contains: hasElement, notContains: not(hasElement) }),
    ...operations('array', 'number', {
      lengthEquals: onLength(equal),
      lengthNotEquals: onLength(unequal),
      lengthGt: onLength(greater),
      lengthLt: onLength(less),
      lengthGte: onLength(atLeast),
      lengthLte: onLength(atMost),
    }),
  },
  object: presence('object'),
  legacy: {
    ...regexes('any'),
    ...operations('timestamp', 'timestamp', { after: greater, before: less }),
    ...operations('any', 'any', {
      equal,
      notEqual: unequal,
      larger: legacyOrder(greater),
      smaller: legacyOrder(less),
      largerEqual: legacyOrder(atLeast),
      smallerEqual: legacyOrder(atMost),
      contains: legacyContains,
      notContains: not(legacyContains),
      startsWith: legacyAffix(startsWith),
      notStartsWith: legacyAffix(not(startsWith)),
      endsWith: legacyAffix(endsWith),
      notEndsWith: legacyAffix(not(endsWith)),
      isEmpty,
      isNotEmpty: not(isEmpty),
    }),
  },
};

const operators = new Map(Object.entries(byType).map(([type, each]) => [type, new Map(Object.entries(each))]));

export function findOperator(type: string, operation: string): Operator | undefined {
  return operators.get(type)?.get(operation);
}
