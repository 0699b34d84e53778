import { isObject, type Json, type JsonObject, NodeError } from '@millrace/workflow';
import { parseLenientJson } from './lenient-json.ts';

export interface FieldTypes {
  string: string;
  /** Text only for an integer that a double cannot hold, which keeps its digits as it does in `parseJson`. */
  number: number | string;
  boolean: boolean;
  array: Json[];
  object: JsonObject;
}

export type FieldType = keyof FieldTypes;

const SHOWN_CHARACTERS = 60;
const LONG_INTEGER = /^-?[1-9]\d{15,}$/;

const converters: { [T in FieldType]: (value: NonNullable<unknown>) => FieldTypes[T] | undefined } = {
  string: (value) => (typeof value === 'object' ? JSON.stringify(value) : String(value as string | number | boolean)),
  number(value) {
    if (isLongInteger(value)) return value;
    const number = isObject(value) ? NaN : Number(value);
    return Number.isFinite(number) ? number : undefined;
  },
  boolean(value) {
    const text = typeof value === 'string' ? value.toLowerCase() : undefined;
    if (text === 'true' || text === 'false') return text === 'true';
    const number = text?.trim() === '' ? undefined : converters.number(value);
    return number === 0 || number === 1 ? number === 1 : undefined;
  },
  array(value) {
    const parsed = parsedIfText(value);
    return Array.isArray(parsed) ? (parsed as Json[]) : undefined;
  },
  object(value) {
    const parsed = parsedIfText(value);
    return isObject(parsed) ? parsed : undefined;
  },
};

export function isFieldType(type: string): type is FieldType {
  return Object.hasOwn(converters, type);
}

/** Whether this is the text that stands for an integer too long for a double. */
export function isLongInteger(value: unknown): value is string {
  return typeof value === 'string' && LONG_INTEGER.test(value) && !Number.isSafeInteger(Number(value));
}

/** Null and undefined give null. A value that does not convert gives undefined. */
export function tryConvert<T extends FieldType>(value: unknown, type: T): FieldTypes[T] | null | undefined {
  return value === undefined || value === null ? null : converters[type](value);
}

/** As `tryConvert`, but a value that does not convert is a `NodeError` that names `field`. */
export function convert<T extends FieldType>(value: unknown, type: T, field?: string): FieldTypes[T] | null {
  const converted = tryConvert(value, type);
  if (converted !== undefined) return converted;
  const subject = field === undefined ? 'The value' : `The field "${field}"`;
  throw new NodeError(`${subject} must be ${/^[ao]/.test(type) ? 'an' : 'a'} ${type}, but is ${describeValue(value)}`);
}

/** A value in a few words, for an error message. */
export function describeValue(value: unknown): string {
  if (value === undefined) return 'missing';
  if (value === null) return 'null';
  if (typeof value === 'object') return Array.isArray(value) ? 'an array' : 'an object';
  if (typeof value !== 'string') return `the ${typeof value} ${converters.string(value)}`;
  return `the text ${JSON.stringify(value.length > SHOWN_CHARACTERS ? `${value.slice(0, SHOWN_CHARACTERS)}…` : value)}`;
}

function parsedIfText(value: unknown): unknown {
  try {
    return typeof value === 'string' ? parseLenientJson(value) : value;
  } catch {
    return undefined;
  }
}
