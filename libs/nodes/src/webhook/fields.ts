import type { JsonObject } from '@millrace/node-kit';
import qs from 'qs';

const BRACKET = /\[|%5b/i;

/** A query is no longer than a request's head, so it needs no limits of its own, which would drop values silently. */
const NESTING: qs.IParseOptions = { plainObjects: true, parameterLimit: Infinity, arrayLimit: 10_000 };

/** Each name's text, or a list when the name repeats. */
export function fieldsOf(entries: Iterable<[string, string]>): JsonObject {
  const groups = Map.groupBy(entries, ([name]) => name);
  return Object.fromEntries(
    Array.from(groups, ([name, group]) => [name, group.length === 1 ? group[0]![1] : group.map(([, value]) => value)]),
  );
}

/** Unlike in a form, `o[k]=v` and `l[]=x` nest. */
export function parseQuery(query: string): JsonObject {
  if (query === '') return {};
  return BRACKET.test(query) ? (qs.parse(query, NESTING) as JsonObject) : fieldsOf(new URLSearchParams(query));
}
