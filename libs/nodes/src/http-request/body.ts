import {
  type BinaryFile,
  Draft,
  fileOf,
  type Files,
  isObject,
  type Item,
  type Json,
  type JsonObject,
  jsonParameter,
  multipartBody,
  NodeError,
  type Pair,
  parseForRewriting,
  parseJson,
  readField,
  type StreamedBody,
  streamedBody,
  toText,
} from '@millrace/node-kit';
import qs from 'qs';
import type { BodyPair, Parameters } from './parameters.ts';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

export interface Body {
  content: StreamedBody | string;
  type?: string;
  /** The type names a boundary, so no header of the user's can replace it. */
  isTypeFixed?: boolean;
}

export interface BodyInput {
  parameters: Parameters;
  version: number;
  /** The fields that pagination sets. */
  updates: Pair[];
  /** A `Content-Type` header asks for a form, so JSON fields are sent as one. */
  asForm: boolean;
}

/** A body that is made of text alone. */
export function textBodyOf(input: BodyInput): Body | undefined {
  const { parameters, updates, asForm } = input;
  const { contentType, specifyBody, body } = parameters;
  if (contentType === 'raw') {
    refuseUpdates(updates);
    return { content: toText(body), type: parameters.rawContentType || undefined };
  }
  if (specifyBody === 'string' && updates.length === 0) {
    return { content: typeof body === 'string' ? encodedForm(body) : qs.stringify(body), type: FORM_TYPE };
  }
  if (contentType === undefined && updates.length === 0) return undefined;
  const fields = updated(fieldsOf(input), updates);
  if (contentType === 'form-urlencoded' || asForm) return { content: qs.stringify(fields), type: FORM_TYPE };
  const isPointless = parameters.method === 'GET' && isObject(fields) && Object.keys(fields).length === 0;
  return isPointless ? undefined : { content: JSON.stringify(fields), type: 'application/json' };
}

/** A body that holds files of the item. */
export function fileBodyOf({ parameters, updates }: BodyInput, item: Item, files: Files): Body {
  if (parameters.contentType === 'binaryData') {
    refuseUpdates(updates);
    const file = fileOf(item, parameters.inputDataFieldName ?? '');
    return { content: streamedBody([file], files), type: file.mimeType };
  }
  const own = (parameters.bodyParameters?.parameters ?? []).filter(
    ({ name }) => !updates.some((update) => update.name === name),
  );
  const parts = ([...own, ...updates] as BodyPair[]).flatMap((part): [string, string | BinaryFile][] => {
    if (part.inputDataFieldName !== undefined) return [[part.name, fileOf(item, part.inputDataFieldName)]];
    return part.name === '' || part.value === undefined ? [] : [[part.name, toText(part.value)]];
  });
  const { body: content, type } = multipartBody(parts, files);
  return { content, type, isTypeFixed: true };
}

function refuseUpdates([update]: Pair[]): void {
  if (update) throw new NodeError(`Pagination cannot set "${update.name}" in a body that has no fields`);
}

/** Encodes what a form cannot hold, and leaves what is already encoded. */
function encodedForm(text: string): string {
  return text.toWellFormed().replace(/[^!-~]+/g, encodeURIComponent);
}

function fieldsOf({ parameters, version, asForm }: BodyInput): Json {
  const { contentType, specifyBody, body, jsonBody, bodyParameters } = parameters;
  if (specifyBody === 'string')
    return typeof body === 'string' ? Object.fromEntries(new URLSearchParams(body)) : (body as Json);
  if (specifyBody === 'json') {
    const value = jsonParameter(jsonBody, 'jsonBody', asForm ? parseJson : parseForRewriting);
    if (value === undefined) throw new NodeError('The parameter "jsonBody" is empty', { parameter: 'jsonBody' });
    return value;
  }
  const draft = new Draft({}, version >= 4 && contentType === 'json');
  for (const { name, value } of bodyParameters?.parameters ?? []) if (name !== '') draft.set(name, value as Json);
  return draft.json;
}

/** A dotted name means a nested place only when the body has the object that it leads into. */
function updated(fields: Json, updates: Pair[]): Json {
  if (!isObject(fields)) {
    refuseUpdates(updates);
    return fields;
  }
  return updates.reduce((json: JsonObject, { name, value }) => {
    const parent = readField(json, name.replace(/\.[^.]*$|\[[^[]*$/, ''));
    const draft = new Draft(json, typeof parent === 'object');
    draft.set(name, value as Json);
    return draft.json;
  }, fields);
}
