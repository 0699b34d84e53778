import {
  convert,
  describeValue,
  type Draft,
  isFieldType,
  isObject,
  type Json,
  messageOf,
  NodeError,
  parseLenientJson,
  tryConvert,
} from '@millrace/node-kit';
import type { Assignment, SetParameters } from './description.ts';

/** Writes the fields that the node's parameters give. */
export function assign(draft: Draft, parameters: SetParameters, version: number): void {
  if (version < 3) return assignLegacy(draft, parameters, version);
  if (parameters.mode === 'raw') return assignJson(draft, parameters.jsonOutput);
  const isForgiving = parameters.options.ignoreConversionErrors ?? false;
  for (const { name = '', type, value } of assignmentsOf(parameters)) {
    const field = tryConvert(name, 'string') ?? '';
    draft.set(field, typedValue(field, type, value, version, isForgiving));
  }
}

export function assignmentsOf({ assignments, fields }: SetParameters): Assignment[] {
  if (!fields) return assignments?.assignments ?? [];
  return (fields.values ?? []).map((row) => ({
    name: row.name,
    type: row.type.replace('Value', ''),
    value: row[row.type],
  }));
}

function typedValue(field: string, declared: unknown, value: unknown, version: number, isForgiving: boolean): Json {
  if (value === undefined || value === null) {
    if (declared !== 'string' || version >= 3.2) return null;
    if (version === 3) return String(value);
    if (isForgiving) return null;
    throw new NodeError(`The field "${field}" must be a string, but is ${describeValue(value)}`);
  }
  if (typeof declared !== 'string') throw new NodeError(`The field "${field}" has no type. Choose one for it.`);
  const type = declared.toLowerCase();
  if (!isFieldType(type)) return value as Json;
  return isForgiving ? (tryConvert(value, type) ?? (value as Json)) : convert(value, type, field);
}

function assignJson(draft: Draft, given: unknown): void {
  let json = given;
  try {
    if (typeof given === 'string') json = parseLenientJson(given);
  } catch (error) {
    throw new NodeError(`The JSON is not valid: ${messageOf(error)}`, { parameter: 'jsonOutput' });
  }
  if (!isObject(json)) {
    throw new NodeError(`The JSON must be an object, but is ${describeValue(json)}`, { parameter: 'jsonOutput' });
  }
  for (const key of Object.keys(json)) draft.set(key, json[key]);
}

function assignLegacy(draft: Draft, { values = {} }: SetParameters, version: number): void {
  for (const { name, value } of values.boolean ?? []) draft.set(name as string, Boolean(value));
  for (const { name, value } of values.number ?? []) {
    const number = version === 2 && typeof value === 'string' ? tryConvert(value, 'number') : undefined;
    draft.set(name as string, number ?? (value as Json));
  }
  for (const { name, value } of values.string ?? []) draft.set(name as string, value as Json);
}
