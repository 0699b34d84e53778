import {
  convert,
  describeValue,
  type FieldType,
  isFieldType,
  isLongInteger,
  isObject,
  type Item,
  type Json,
  NodeError,
} from '@millrace/node-kit';
import type { InputMapping } from './description.ts';

const hasType: Record<FieldType, (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  number: (value) => typeof value === 'number' || isLongInteger(value),
  boolean: (value) => typeof value === 'boolean',
  array: Array.isArray,
  object: isObject,
};

/** The item that the callee is sent: the caller's, with the mapped values over it and the switched-off inputs gone. */
export function mappedItem(item: Item, mapping: InputMapping = {}): Item {
  const { schema = [], value } = mapping;
  if (schema.length === 0) return item;
  const fields = new Map(Object.entries(item.json));
  for (const [name, mapped] of Object.entries(value ?? {})) {
    fields.set(name, typed(name, mapped, schema.find(({ id }) => id === name)?.type, mapping));
  }
  for (const { id, removed } of schema) if (removed) fields.delete(id);
  return { ...item, json: Object.fromEntries(fields) };
}

function typed(name: string, value: unknown, type: string | undefined, mapping: InputMapping): Json {
  if (value === undefined || value === null) return null;
  if (type === undefined || !isFieldType(type) || hasType[type](value)) return value as Json;
  if (mapping.attemptToConvertTypes) return convert(value, type, name);
  throw new NodeError(`The input "${name}" must be of type ${type}, but is ${describeValue(value)}`, {
    parameter: `workflowInputs.value.${name}`,
    description: 'Convert the value, or switch on attemptToConvertTypes.',
  });
}
