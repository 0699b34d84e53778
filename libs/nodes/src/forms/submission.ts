import {
  type BinaryFile,
  type Files,
  headerOf,
  type IncomingRequest,
  type Item,
  type Json,
  mediaTypeOf,
} from '@millrace/node-kit';
import { fieldsOf } from '../webhook/fields.ts';
import { parseMultipart, type Upload } from '../webhook/multipart.ts';
import { Refusal } from '../webhook/refusal.ts';
import { type Field, takesSeveral } from './fields.ts';
import { valueOf } from './values.ts';

/** What a request holds for each field. */
export class Submission {
  private constructor(
    readonly texts: Record<string, Json>,
    private readonly uploads: Map<string, Upload[]>,
  ) {}

  /** Throws `Refusal` for a body that is no form. */
  static async from(request: IncomingRequest, files: Files): Promise<Submission> {
    const contentType = headerOf(request.headers, 'content-type') ?? '';
    const { type } = mediaTypeOf(contentType);
    if (type === 'application/x-www-form-urlencoded') {
      return new Submission(fieldsOf(new URLSearchParams((await request.body()).toString())), new Map());
    }
    if (type !== 'multipart/form-data') throw new Refusal(415, 'A form is sent as multipart/form-data');
    const { limits } = request;
    const { fields, uploads } = await parseMultipart(request.stream(limits.uploadBytes), contentType, limits, files);
    return new Submission(
      fields,
      Map.groupBy(uploads, ({ field }) => field),
    );
  }

  valuesOf(field: Field): string[] {
    const values = [this.texts[field.id] ?? []].flat() as string[];
    const isList = values.length === 1 && (takesSeveral(field) || field.fieldType === 'radio');
    return isList && !field.fieldOptions.includes(values[0]!) ? listIn(values[0]!) : values;
  }

  uploadsOf({ id }: Field): BinaryFile[] {
    return this.uploads.get(id)?.map(({ file }) => file) ?? [];
  }

  /** Call it only when the fields have no problem. */
  toItem(fields: Field[]): Item {
    const json = new Map<string, Json>();
    const binary = new Map<string, BinaryFile>();
    for (const field of fields) {
      if (field.fieldType === 'html' && !field.key) continue;
      const value = field.fieldType === 'file' ? this.#attach(field, binary) : valueOf(field, this.valuesOf(field));
      json.set(unused(field.key, json), value);
    }
    return { json: Object.fromEntries(json), ...(binary.size > 0 && { binary: Object.fromEntries(binary) }) };
  }

  #attach(field: Field, binary: Map<string, BinaryFile>): Json {
    const uploads = this.uploadsOf(field);
    const name = field.key.replace(/\W/g, '_');
    const described: Json[] = [];
    for (const [at, file] of uploads.entries()) {
      binary.set(unused(uploads.length > 1 ? `${name}_${at}` : name, binary), file);
      described.push({ filename: file.fileName ?? '', mimetype: file.mimeType, size: file.bytes });
    }
    return field.multipleFiles && described.length > 0 ? described : (described[0] ?? null);
  }
}

/** Two fields may ask for one key, and neither answer may be lost. */
function unused(key: string, taken: Map<string, unknown>): string {
  let free = key;
  while (taken.has(free)) free += '_';
  return free;
}

/** Clients written for n8n send several choices as one JSON array. */
function listIn(text: string): string[] {
  try {
    const list: unknown = JSON.parse(text);
    return Array.isArray(list) ? list.map(String) : [text];
  } catch {
    return text === '' ? [] : [text];
  }
}
