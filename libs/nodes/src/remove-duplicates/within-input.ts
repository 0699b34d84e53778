import {
  Draft,
  fieldNames,
  type Item,
  type Json,
  type JsonObject,
  NodeError,
  readField,
  relink,
} from '@millrace/node-kit';
import { contentKey } from '../lists/content-key.ts';
import { leavesOf } from '../lists/leaves.ts';
import type { ComparisonParameters } from './description.ts';

/** The first of each set of equal items. */
export function distinctItems(items: Item[], parameters: ComparisonParameters): Item[] {
  const { disableDotNotation, removeOtherFields } = parameters.options ?? {};
  const dotNotation = !disableDotNotation;
  const fields = comparedFields(items, parameters, dotNotation);
  const types = new Map<string, string>();
  const seen = new Set<string>();
  const kept: Item[] = [];
  for (const [index, item] of items.entries()) {
    const read = reader(item.json, parameters.compare !== 'selectedFields' && dotNotation, dotNotation);
    const values = fields.map((field) => checked(read(field), field, index, types));
    const key = contentKey(values);
    if (seen.has(key)) continue;
    seen.add(key);
    if (!removeOtherFields) kept.push(relink(item, index));
    else {
      const draft = new Draft({}, dotNotation);
      fields.forEach((field, at) => draft.set(field, values[at]));
      // As in n8n, a reduced item is linked by its place in the output.
      kept.push({ json: draft.json, pairedItem: kept.length });
    }
  }
  return kept;
}

/** A leaf's path may lead through a key that itself has a dot, so it is looked up among the leaves first. */
function reader(json: JsonObject, byLeaf: boolean, dotNotation: boolean): (field: string) => Json | undefined {
  const leaves = byLeaf ? leavesOf(json) : undefined;
  return (field) => (leaves?.has(field) ? leaves.get(field) : readField(json, field, dotNotation));
}

function comparedFields(items: Item[], parameters: ComparisonParameters, dotNotation: boolean): string[] {
  if (parameters.compare === 'selectedFields') return namedFields(parameters.fieldsToCompare, 'fieldsToCompare');
  const all = new Set<string>();
  for (const { json } of items)
    for (const field of dotNotation ? leavesOf(json).keys() : Object.keys(json)) all.add(field);
  if (parameters.compare === 'allFields') return [...all];
  const excluded = namedFields(parameters.fieldsToExclude, 'fieldsToExclude');
  return [...all].filter(
    (field) => !excluded.some((name) => field === name || (dotNotation && field.startsWith(`${name}.`))),
  );
}

function namedFields(list: unknown, parameter: string): string[] {
  const fields = fieldNames(list);
  if (fields.length === 0) throw new NodeError(`The parameter "${parameter}" names no field`, { parameter });
  return fields;
}

function checked(value: Json | undefined, field: string, index: number, types: Map<string, string>): Json {
  const description = 'Give every item the field with one type, or leave it out of the comparison.';
  if (value === undefined) throw new NodeError(`Item ${index} has no field "${field}"`, { description });
  if (value === null) return value;
  const type = types.get(field) ?? typeof value;
  if (type !== typeof value) {
    const message = `The field "${field}" is of type ${typeof value} in item ${index}, but ${type} before it`;
    throw new NodeError(message, { description });
  }
  types.set(field, type);
  return value;
}
