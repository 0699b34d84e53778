import {
  type Json,
  type JsonObject,
  jsonParameter,
  NodeError,
  parseJson,
  readField,
  withField,
} from '@millrace/node-kit';
import type { Document } from 'mongodb';
import { namesIn } from '../lists/names.ts';

export type Driver = typeof import('mongodb');

export interface FieldOptions {
  dateFields?: string;
  useDotNotation?: boolean;
}

const OBJECT_ID = /^[\da-f]{24}$/i;

/** Ids and dates become text, and so do numbers that a double cannot hold. */
export function jsonOf(document: Document): JsonObject {
  const text = JSON.stringify(document, function (this: Document, key, value: unknown) {
    const original = this[key] as { _bsontype?: string; toString(): string } | null | undefined;
    return ['Long', 'Decimal128', 'Timestamp'].includes(original?._bsontype ?? '') ? original!.toString() : value;
  });
  return JSON.parse(text) as JsonObject;
}

function withObjectId(document: Document, { ObjectId }: Driver): Document {
  const id: unknown = document._id;
  return typeof id === 'string' && OBJECT_ID.test(id) ? { ...document, _id: new ObjectId(id) } : document;
}

/** A filter, pipeline, sort or projection. It may be Extended JSON, such as `{"$date": "…"}`. */
export function queryOf(given: unknown, parameter: string, driver: Driver): Document {
  const json = jsonParameter(given, parameter, parseJson);
  if (typeof json !== 'object' || json === null)
    throw new NodeError(`The parameter "${parameter}" must be a JSON object or list`, { parameter });
  return withObjectId(driver.BSON.EJSON.deserialize(json, { relaxed: false }) as Document, driver);
}

/** The named fields of an item; one that it lacks is null. For an update, `flat` keeps dotted names as paths. */
export function documentOf(
  json: JsonObject,
  names: string[],
  options: FieldOptions,
  flat: boolean,
  driver: Driver,
): Document {
  const dates = namesIn(options.dateFields);
  let document: JsonObject = {};
  for (const name of names) {
    const given =
      (options.useDotNotation ? readField(json, name) : Object.hasOwn(json, name) ? json[name] : null) ?? null;
    const value = (given !== null && dates.includes(name) ? dateOf(given, name) : given) as Json;
    document = options.useDotNotation && !flat ? withField(document, name, value) : { ...document, [name]: value };
  }
  return withObjectId(document, driver);
}

function dateOf(value: Json, name: string): Date {
  const date = new Date(value as string);
  if (Number.isNaN(date.getTime())) throw new NodeError(`The field "${name}" is not a date`);
  return date;
}
