import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json } from '@millrace/workflow';
import { structuredPatch } from 'diff';
import { stringify } from 'yaml';

/** The part of a value that an expectation speaks of: of an object, only the keys that it names. */
function partOf(actual: unknown, expected: unknown): unknown {
  if (Array.isArray(actual) && Array.isArray(expected)) return actual.map((each, at) => partOf(each, expected[at]));
  if (!isObject(actual) || !isObject(expected)) return actual;
  const keys = Object.keys(expected);
  // Where none of the keys is there, what is there says more than an empty object.
  if (keys.length > 0 && !keys.some((key) => Object.hasOwn(actual, key))) return actual;
  return Object.fromEntries(
    keys.flatMap((key) => (Object.hasOwn(actual, key) ? [[key, partOf(actual[key], expected[key])]] : [])),
  );
}

/** Both values as YAML, line by line, with `-` for the first and `+` for the second. */
export function linesBetween(before: unknown, after: unknown): string {
  const [one, other] = [before, after].map((value) =>
    value === undefined ? '' : stringify(value, { aliasDuplicateObjects: false }),
  );
  const { hunks } = structuredPatch('', '', one!, other!, '', '', { context: 4 });
  return hunks.map(({ lines }) => lines.map((line) => `${line[0]} ${line.slice(1)}`).join('\n')).join('\n  …\n');
}

/** Nothing when the value is as expected. */
export function differenceOf(expected: unknown, actual: unknown): string | undefined {
  const part = partOf(actual, expected);
  return isDeepStrictEqual(part, expected) ? undefined : linesBetween(expected, part);
}

/** The first value without the keys on which the second differs. They are added to `dropped`. */
export function agreedPart(one: Json, other: Json | undefined, dropped: Set<string>): Json {
  if (Array.isArray(one) && Array.isArray(other) && one.length === other.length)
    return one.map((each, at) => agreedPart(each, other[at], dropped));
  if (!isObject(one) || !isObject(other)) return one;
  const entries = Object.entries(one).flatMap(([key, value]): [string, Json][] => {
    if (typeof value === 'object' || !Object.hasOwn(other, key) || value === other[key])
      return [[key, agreedPart(value, other[key], dropped)]];
    dropped.add(key);
    return [];
  });
  return Object.fromEntries(entries);
}
