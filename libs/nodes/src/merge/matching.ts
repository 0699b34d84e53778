import { type Json, type JsonObject, parseJson, readField } from '@millrace/node-kit';
import { contentKey } from '../lists/content-key.ts';
import type { Entry } from './entries.ts';
import type { MergeOptions } from './parameters.ts';

/** Gives equal text for items that match, and nothing for an item that matches none. */
export type KeyOf = (json: JsonObject) => string | undefined;

const NO_PARTNERS: Entry[] = [];

/** A hash join: for each entry of the first input, its partners in the second, in order. Equal keys share one list. */
export function findPartners(first: Entry[], firstKey: KeyOf, second: Entry[], secondKey: KeyOf): Entry[][] {
  const groups = Map.groupBy(second, ({ json }) => secondKey(json));
  groups.delete(undefined);
  return first.map(({ json }) => groups.get(firstKey(json)) ?? NO_PARTNERS);
}

export function keyOfFields(fields: string[], { disableDotNotation, fuzzyCompare }: MergeOptions): KeyOf {
  return (json) => {
    let key = '';
    for (const field of fields) {
      const value = readField(json, field, !disableDotNotation);
      if (value === undefined) return undefined;
      key += `${contentKey(fuzzyCompare ? fuzzy(value) : value)},`;
    }
    return key;
  };
}

/** One form for a value and for the text that spells it. */
export function fuzzy(value: Json): Json {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'string' || !/^[[{]/.test(value)) return value;
  try {
    return parseJson(value);
  } catch {
    return value;
  }
}
