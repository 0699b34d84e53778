import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { BusboyInstance } from '@fastify/busboy';
import {
  type BinaryFile,
  type ByteStream,
  type FileDetails,
  type Files,
  type JsonObject,
  type RequestLimits,
} from '@millrace/node-kit';
import { fieldsOf } from './fields.ts';
import { malformed, Refusal, tooLarge } from './refusal.ts';

const MAX_PARTS = 10_000;
/** Each file is a write to the store. */
const MAX_FILES = 1000;
const TYPE = 'multipart/form-data';

export interface Upload {
  field: string;
  file: BinaryFile;
}

export interface Multipart {
  fields: JsonObject;
  uploads: Upload[];
}

/** Stores each file as it arrives. Throws `Refusal` for a body that is damaged or past a limit, and reads no more. */
export async function parseMultipart(
  body: ByteStream,
  contentType: string,
  limits: RequestLimits,
  files: Files,
): Promise<Multipart> {
  const parser = await parserFor(contentType, limits);
  const { promise: parsed, resolve, reject } = Promise.withResolvers<void>();
  const texts: [string, string][] = [];
  const uploads: Upload[] = [];
  const contents: Readable[] = [];
  let storing = Promise.resolve();
  let textBytes = 0;

  const damaged = (error: unknown): void => reject(malformed(TYPE, error));
  const hold = (text: string, isCut = false): void => {
    textBytes += Buffer.byteLength(text);
    if (isCut || textBytes > limits.bodyBytes) reject(tooLarge('The text of the form', limits.bodyBytes));
  };
  const store = async (field: string, content: Readable, details: FileDetails): Promise<void> => {
    const file = await files.write(content, details);
    // A browser sends a file input that was left blank as a part with no name and no bytes.
    if (file.fileName || file.bytes > 0) uploads.push({ field, file });
  };
  async function* source(): ByteStream {
    try {
      yield* body;
    } catch (error) {
      // Before the parser hears of it, and takes it for damage.
      reject(error);
    }
  }

  parser
    .on('field', (field: string | undefined, text: string, _isNameCut: boolean, isCut: boolean) => {
      hold(`${field}${text}`, isCut);
      texts.push([field ?? '', text]);
    })
    .on('file', (field: string | undefined, content: Readable, fileName: string, _coding: string, mimeType: string) => {
      hold(`${field}${fileName}${mimeType}`);
      contents.push(content.on('error', damaged).on('limit', () => reject(tooLarge('A file', limits.fileBytes))));
      // One at a time, so that a slow store holds the sender back.
      storing = storing.then(() => store(field ?? '', content, { fileName, mimeType }));
      storing.catch(reject);
    })
    .on('partsLimit', () => reject(new Refusal(413, `The form has more than ${MAX_PARTS} parts`)))
    .on('filesLimit', () => reject(new Refusal(413, `The form has more than ${MAX_FILES} files`)))
    .on('error', damaged)
    .on('finish', resolve);
  pipeline(source(), parser).catch(damaged);

  try {
    await parsed;
    await storing;
    return { fields: fieldsOf(texts), uploads };
  } finally {
    for (const stream of [parser, ...contents]) stream.destroy();
  }
}

async function parserFor(contentType: string, { bodyBytes, fileBytes }: RequestLimits): Promise<BusboyInstance> {
  const { Busboy } = await import('@fastify/busboy');
  const limits = { fieldSize: bodyBytes, fileSize: fileBytes, parts: MAX_PARTS, files: MAX_FILES };
  try {
    return new Busboy({ headers: { 'content-type': contentType }, limits });
  } catch (error) {
    throw malformed(TYPE, error);
  }
}

/** The files by the key that each gets on the item: a `prefix` and a counter, else their fields. */
export function byKey(uploads: Upload[], prefix?: string): Record<string, BinaryFile> {
  const keyed = new Map<string, BinaryFile>();
  for (const [name, group] of Map.groupBy(uploads, ({ field }) => prefix || field.replace(/\[\]$/, ''))) {
    for (const [count, { file }] of group.entries()) {
      // The fields `a` (twice) and `a0` both ask for `a0`, and neither file may be lost.
      let key = prefix || group.length > 1 ? `${name}${count}` : name;
      while (keyed.has(key)) key += '_';
      keyed.set(key, file);
    }
  }
  return Object.fromEntries(keyed);
}
