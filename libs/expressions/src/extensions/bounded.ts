import { isBlank } from '../variables/data.ts';
import { type Extensions, type Kind, reject } from './kinds.ts';

const FALSE_WORDS = new Set(['', 'false', 'no', '0']);

/** These take any receiver. */
export const EMPTINESS: Extensions = {
  isEmpty: (value: unknown) => !value || isBlank(value),
  isNotEmpty: (value: unknown) => Boolean(value) && !isBlank(value),
};

const toJsonString = (value: unknown): string => JSON.stringify(value);

/** The extension functions whose cost follows the size of their receiver. The fast path has them too. */
export const BOUNDED_EXTENSIONS: Record<Kind, Extensions> = {
  string: {
    length: (text: string) => text.length,
    toBoolean: (text: string) => !FALSE_WORDS.has(text.toLowerCase()),
    toJsonString,
    toNumber(text: string) {
      const number = Number(text);
      return Number.isNaN(number) ? reject('toNumber', 'needs text that is a number') : number;
    },
    urlDecode: (text: string, wholeUrl?: unknown) => (wholeUrl ? decodeURI(text) : decodeURIComponent(text)),
    urlEncode: (text: string, wholeUrl?: unknown) => (wholeUrl ? encodeURI(text) : encodeURIComponent(text)),
  },
  number: {
    abs: (number: number) => Math.abs(number),
    ceil: (number: number) => Math.ceil(number),
    floor: (number: number) => Math.floor(number),
    isEven: (number: number) => whole('isEven', number) % 2 === 0,
    isInteger: (number: number) => Number.isInteger(number),
    isOdd: (number: number) => whole('isOdd', number) % 2 !== 0,
    round: (number: number, decimals: number = 0) => Number(number.toFixed(decimals)),
    toBoolean: (number: number) => number !== 0,
    toFloat: (number: number) => number,
    toInt: (number: number) => Math.sign(number) * Math.round(Math.abs(number)),
  },
  boolean: {
    toBoolean: (value: boolean) => value,
    toFloat: Number,
    toInt: Number,
    toNumber: Number,
  },
  array: {
    average: (list: unknown[]) => (list.length === 0 ? 0 : sum(numbers('average', list)) / list.length),
    first: (list: unknown[]) => list[0],
    last: (list: unknown[]) => list.at(-1),
    max: (list: unknown[]) => numbers('max', list).reduce((a, b) => Math.max(a, b), -Infinity),
    min: (list: unknown[]) => numbers('min', list).reduce((a, b) => Math.min(a, b), Infinity),
    sum: (list: unknown[]) => sum(numbers('sum', list)),
    toJsonString,
  },
  object: {
    hasField: (object: object, name: string) => Object.hasOwn(object, name),
    keys: (object: object) => Object.keys(object),
    toJsonString,
    values: (object: object) => Object.values(object),
  },
};

function whole(name: string, number: number): number {
  return Number.isInteger(number) ? number : reject(name, `needs a whole number, not ${number}`);
}

function numbers(name: string, list: unknown[]): number[] {
  return list.every((element) => typeof element === 'number') ? list : reject(name, 'needs an array of numbers');
}

function sum(list: number[]): number {
  return list.reduce((total, number) => total + number, 0);
}
