import {
  describeValue,
  type FieldType,
  isFieldType,
  isLongInteger,
  isObject,
  type Item,
  type Json,
  NodeError,
  tryConvert,
} from '@millrace/node-kit';
import type { InputMapping } from './description.ts';

const hasType: Record<FieldType, (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  number: (value) => typeof value === 'number' || isLongInteger(value),
  boolean: (value) => typeof value === 'boolean',
  array: Array.isArray,
  object: isObject,
};

export function hasInputs({ schema = [], value }: InputMapping = {}): boolean {
  return schema.length > 0 || Object.keys(value ?? {}).length > 0;
}

export function isInputError({ details }: NodeError): boolean {
  return details.parameter?.startsWith('workflowInputs') ?? false;
}

/** The item that the callee is sent: the caller's, with the mapped values over it and the switched-off inputs gone. */
export function mappedItem(item: Item, mapping: InputMapping = {}): Item {
  const { schema = [], value } = mapping;
  const fields = new Map<string, Json | undefined>(Object.entries(item.json));
  for (const [name, mapped] of Object.entries(value ?? {})) {
    fields.set(name, typed(name, mapped, schema.find(({ id }) => id === name)?.type, mapping));
  }
  for (const { id, removed } of schema) if (removed) fields.delete(id);
  const json = Object.fromEntries(fields) as Item['json'];
  // Only the callee's trigger sees such a key. It leaves the input out, where one that was not sent becomes null.
  for (const [name, field] of fields) if (field === undefined) Object.defineProperty(json, name, { enumerable: false });
  return { ...item, json };
}

function typed(name: string, value: unknown, type: string | undefined, mapping: InputMapping): Json | undefined {
  if (type === undefined || !isFieldType(type)) return value as Json | undefined;
  if (value === undefined || value === null) return undefined;
  if (hasType[type](value) || (type === 'string' && !mapping.convertFieldsToString)) return value as Json;
  const converted = mapping.attemptToConvertTypes ? tryConvert(value, type) : undefined;
  if (converted !== undefined) return converted;
  throw new NodeError(`The input "${name}" must be of type ${type}, but is ${describeValue(value)}`, {
    parameter: `workflowInputs.value.${name}`,
    description: mapping.attemptToConvertTypes ? undefined : 'Convert the value, or switch on attemptToConvertTypes.',
  });
}
