import { type Item, type Json, NodeError, readField } from '@millrace/node-kit';
import type { SortParameters } from './description.ts';

/** Numbers come before text. What has no key comes last, in either direction. */
type SortKey = number | string | undefined;

/** The indexes of the items, in sorted order. Ties keep their order. */
export function orderByFields(items: Item[], { sortFieldsUi, options }: SortParameters): number[] {
  const parameter = 'sortFieldsUi';
  const fields = sortFieldsUi?.sortField ?? [];
  if (fields.length === 0) throw new NodeError('Name at least one field to sort by', { parameter });

  const columns = fields.map(({ fieldName, order }) => {
    const values = items.map(({ json }) => readField(json, fieldName, !options?.disableDotNotation));
    if (values.every((value) => value === undefined)) {
      throw new NodeError(`No item has the field "${fieldName}"`, { parameter });
    }
    const hasNumbers = values.some((value) => typeof value === 'number');
    return { keys: values.map((value) => sortKey(value, hasNumbers)), direction: order === 'ascending' ? 1 : -1 };
  });

  return [...items.keys()].sort((a, b) => {
    for (const { keys, direction } of columns) {
      if (keys[a] !== keys[b]) return compareUnequal(keys[a], keys[b], direction);
    }
    return 0;
  });
}

/** Numeric text counts as a number only among real numbers; by itself, "10" comes before "9". */
function sortKey(value: Json | undefined, amongNumbers: boolean): SortKey {
  if (typeof value === 'string')
    return amongNumbers && !Number.isNaN(Number(value)) ? Number(value) : value.toLowerCase();
  return value === undefined || (typeof value === 'object' && value !== null) ? undefined : Number(value);
}

function compareUnequal(a: SortKey, b: SortKey, direction: number): number {
  if (a === undefined || b === undefined) return a === undefined ? 1 : -1;
  const isBefore = typeof a === typeof b ? a < b : typeof a === 'number';
  return isBefore ? -direction : direction;
}
