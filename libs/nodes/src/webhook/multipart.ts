import type { Readable } from 'node:stream';
import type { FileDetails, JsonObject } from '@millrace/node-kit';
import { fieldsOf } from './fields.ts';
import { Refusal } from './refusal.ts';

const MAX_PARTS = 10_000;
/** Each file is a write to the store. */
const MAX_FILES = 1000;

interface Upload extends FileDetails {
  field: string;
  chunks: Buffer[];
}

export interface Form {
  fields: JsonObject;
  /** By the key that each gets on the item. */
  uploads: Map<string, Upload>;
}

/** With a `prefix`, the files are named by it and a counter; else by their fields. */
export async function parseMultipart(body: Buffer, contentType: string, prefix?: string): Promise<Form> {
  const { Busboy } = await import('@fastify/busboy');
  const texts: [string, string][] = [];
  const uploads: Upload[] = [];
  await new Promise<void>((resolve, reject) => {
    const limits = { fieldSize: Infinity, parts: MAX_PARTS, files: MAX_FILES };
    new Busboy({ headers: { 'content-type': contentType }, limits })
      .on('field', (field: string | undefined, text: string) => texts.push([field ?? '', text]))
      .on(
        'file',
        (field: string | undefined, stream: Readable, fileName: string, _encoding: string, mimeType: string) => {
          const chunks: Buffer[] = [];
          uploads.push({ field: field ?? '', chunks, fileName, mimeType });
          stream.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject);
        },
      )
      .on('partsLimit', () => reject(new Refusal(413, `The form has more than ${MAX_PARTS} parts`)))
      .on('filesLimit', () => reject(new Refusal(413, `The form has more than ${MAX_FILES} files`)))
      .on('error', reject)
      .on('finish', resolve)
      .end(body);
  });
  // A browser sends a file input that was left blank as a part with no name and no bytes.
  const chosen = uploads.filter(({ fileName, chunks }) => fileName || chunks.some(({ length }) => length > 0));
  return { fields: fieldsOf(texts), uploads: byKey(chosen, prefix) };
}

function byKey(uploads: Upload[], prefix?: string): Map<string, Upload> {
  const keyed = new Map<string, Upload>();
  for (const [name, group] of Map.groupBy(uploads, ({ field }) => prefix || field.replace(/\[\]$/, ''))) {
    for (const [count, upload] of group.entries()) {
      // The fields `a` (twice) and `a0` both ask for `a0`, and neither file may be lost.
      let key = prefix || group.length > 1 ? `${name}${count}` : name;
      while (keyed.has(key)) key += '_';
      keyed.set(key, upload);
    }
  }
  return keyed;
}
