import { isObject } from '@millrace/workflow';
import { isBlank } from '../variables/data.ts';
import { type Extensions, reject } from './kinds.ts';
import type { Natives } from './natives.ts';

type Fields = Record<string, unknown>;

export const ARRAY_EXTENSIONS: Extensions = {
  append: (list: unknown[], ...more: unknown[]) => [...list, ...more],
  chunk(list: unknown[], size: number) {
    if (!Number.isInteger(size) || size < 1) reject('chunk', 'needs a whole number above 0');
    return Array.from({ length: Math.ceil(list.length / size) }, (_, at) => list.slice(at * size, (at + 1) * size));
  },
  compact,
  difference: (list: unknown[], other: unknown) => filterBy(list, arrayFor('difference', other), false),
  intersection: (list: unknown[], other: unknown) => filterBy(list, arrayFor('intersection', other), true),
  merge: (list: unknown[], other?: unknown) =>
    other === undefined ? Object.fromEntries(firstValues(list)) : mergePairs(list, arrayFor('merge', other)),
  mergeIntoObject: (list: unknown[], other: unknown = []) => mergePairs(list, arrayFor('mergeIntoObject', other)),
  pluck(list: unknown[], ...names: string[]) {
    if (names.length === 0) return list;
    return list.filter(isObject).flatMap((object): unknown[] => {
      const found = names.filter((name) => Object.hasOwn(object, name)).map((name) => object[name]);
      return found.length > 1 ? [found] : found;
    });
  },
  randomItem: (list: unknown[]) => list[Math.floor(Math.random() * list.length)],
  removeDuplicates: unique,
  renameKeys(list: unknown[], ...names: string[]) {
    if (names.length === 0 || names.length % 2 === 1) reject('renameKeys', 'needs pairs of an old and a new name');
    return list.map((element) => (isObject(element) ? renameKeys(element, names) : element));
  },
  reverse: (list: unknown[]) => list.toReversed(),
  smartJoin(list: unknown[], keyField: unknown, valueField: unknown) {
    if (typeof keyField !== 'string' || typeof valueField !== 'string') {
      return reject('smartJoin', 'needs the names of the key field and of the value field');
    }
    const rows = list.filter(isObject).filter((row) => Object.hasOwn(row, keyField) && Object.hasOwn(row, valueField));
    return Object.fromEntries(rows.map((row) => [row[keyField], row[valueField]]));
  },
  union: (list: unknown[], other: unknown) => unique([...list, ...arrayFor('union', other)]),
  unique,
};

export function objectExtensions(natives: Natives): Extensions {
  return {
    compact,
    keepFieldsContaining: (object: Fields, part: unknown) => keep(object, containing('keepFieldsContaining', part)),
    removeField: (object: Fields, name: string) => keep(object, (_value, key) => key !== name),
    removeFieldsContaining(object: Fields, part: unknown) {
      const contains = containing('removeFieldsContaining', part);
      return keep(object, (value) => !contains(value));
    },
    urlEncode: (object: Fields) =>
      natives.encodeForm(Object.entries(object).map(([key, value]) => [key, String(value)])),
  };
}

function arrayFor(name: string, value: unknown): unknown[] {
  return Array.isArray(value) ? value : reject(name, 'needs an array as its argument');
}

function containing(name: string, part: unknown): (value: unknown) => boolean {
  if (typeof part !== 'string' || part === '') return reject(name, 'needs the text to look for');
  return (value) => typeof value === 'string' && value.includes(part);
}

function keep(object: Fields, isKept: (value: unknown, key: string) => boolean): Fields {
  return Object.fromEntries(Object.entries(object).filter(([key, value]) => isKept(value, key)));
}

function compact(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((element) => !isBlank(element)).map(compact);
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const kept = Object.entries(value).filter(([, field]) => !isBlank(field));
  return Object.fromEntries(kept.map(([key, field]) => [key, compact(field)]));
}

/** Equal for values of equal content, whatever the order of their keys. */
function fingerprint(value: unknown): unknown {
  if (typeof value !== 'string' && (typeof value !== 'object' || value === null)) return value;
  return JSON.stringify(value, (_key, inner: unknown) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

function unique(list: unknown[], ...names: string[]): unknown[] {
  const seen = new Set<unknown>();
  return list.filter((element) => {
    const key = fingerprint(names.length > 0 && isObject(element) ? names.map((name) => element[name]) : element);
    return !seen.has(key) && seen.add(key);
  });
}

function filterBy(list: unknown[], other: unknown[], isInOther: boolean): unknown[] {
  const keys = new Set(other.map(fingerprint));
  return unique(list.filter((element) => keys.has(fingerprint(element)) === isInOther));
}

function firstValues(objects: unknown[]): [string, unknown][] {
  const fields = new Map<string, unknown>();
  for (const object of objects.filter(isObject)) {
    for (const [key, value] of Object.entries(object)) if (!fields.has(key)) fields.set(key, value);
  }
  return [...fields];
}

/** Takes the lists position by position. Within a pair the first value wins, and a later pair wins over an earlier. */
function mergePairs(list: unknown[], other: unknown[]): Fields {
  const length = Math.max(list.length, other.length);
  return Object.fromEntries(Array.from({ length }, (_, at) => firstValues([list[at], other[at]])).flat());
}

function renameKeys(object: Fields, names: string[]): Fields {
  const fields = new Map(Object.entries(object));
  for (let at = 0; at < names.length; at += 2) {
    const value = fields.get(names[at]!);
    if (fields.delete(names[at]!)) fields.set(names[at + 1]!, value);
  }
  return Object.fromEntries(fields);
}
