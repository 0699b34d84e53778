import { type Json, tryConvert } from '@millrace/node-kit';
import { contentKey } from '../lists/content-key.ts';
import type { Summary } from './description.ts';

type Value = Json | undefined;

interface Aggregation {
  prefix: string;
  of: (values: Value[], summary: Summary) => Json;
}

const AGGREGATIONS: Record<Summary['aggregation'], Aggregation> = {
  append: { prefix: 'appended', of: (values) => values.map((value) => value ?? null) },
  concatenate: {
    prefix: 'concatenated',
    of: (values, { separateBy, customSeparator }) =>
      values.map(textOf).join(separateBy === 'other' ? customSeparator : separateBy),
  },
  count: { prefix: 'count', of: (values) => values.length },
  countUnique: {
    prefix: 'unique_count',
    of: (values) => new Set(values.map((value) => (value === undefined ? value : contentKey(value)))).size,
  },
  sum: { prefix: 'sum', of: (values) => sum(numbersIn(values)) },
  average: {
    prefix: 'average',
    of(values) {
      const numbers = numbersIn(values);
      return numbers.length > 0 ? sum(numbers) / numbers.length : null;
    },
  },
  min: { prefix: 'min', of: (values) => extreme(values, (a, b) => a < b) },
  max: { prefix: 'max', of: (values) => extreme(values, (a, b) => a > b) },
};

export function aggregateValues(values: Value[], summary: Summary): Json {
  const kept = summary.includeEmpty ? values : values.filter((value) => (value ?? '') !== '');
  return AGGREGATIONS[summary.aggregation].of(kept, summary);
}

export function resultName({ aggregation, field }: Summary): string {
  return plainName(`${AGGREGATIONS[aggregation].prefix}_${field}`);
}

/** A path as one key that an expression can follow with a dot. */
export function plainName(path: string): string {
  return path.replace(/["[\]]/g, '').replace(/[. ]/g, '_');
}

export function textOf(value: Value): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Numbers and numeric text. An integer too long for a double stays text. */
function numeric(value: Value): number | string | undefined {
  const isCandidate = typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');
  return isCandidate ? (tryConvert(value, 'number') ?? undefined) : undefined;
}

function numbersIn(values: Value[]): number[] {
  return values.map((value) => Number(numeric(value))).filter((number) => !Number.isNaN(number));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** Of the numbers, if there are any. Otherwise of the other scalars, such as ISO dates. */
function extreme(values: Value[], beats: <T>(a: T, b: T) => boolean): Json {
  const numbers = values.map(numeric).filter((number) => number !== undefined);
  if (numbers.length > 0) return numbers.reduce((best, number) => (beats(exact(number), exact(best)) ? number : best));
  const scalars = values.filter((value) => typeof value === 'string' || typeof value === 'boolean');
  return scalars.length > 0 ? scalars.reduce((best, value) => (beats(value, best) ? value : best)) : null;
}

function exact(number: number | string): number | bigint {
  return typeof number === 'string' ? BigInt(number) : number;
}
