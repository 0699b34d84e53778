import type { Files } from '@millrace/node-kit';
import {
  type BinaryFile,
  isObject,
  type Item,
  type Json,
  type JsonObject,
  type Link,
  NodeError,
} from '@millrace/workflow';

const ITEM_KEYS = new Set(['json', 'binary', 'pairedItem', 'error', 'index']);
const HOW_TO_RETURN = 'Return objects such as { json: { name: "Ada" } }, or plain objects such as { name: "Ada" }.';

/** What a script returned for all items, as objects that each have `json`. */
export function shapeAll(returned: unknown): JsonObject[] {
  if (returned === null) return [];
  if (isObject(returned) && !returned.json) return [{ json: returned }];
  if (!Array.isArray(returned)) return [shapeOne(returned)];
  const objects = returned.map((element: unknown, at) =>
    isObject(element) ? element : refuse(`Element ${at} of the returned array is ${kindOf(element)}, not an object`),
  );
  const keys = objects.flatMap((object) => Object.keys(object));
  const reserved = keys.find((key) => ITEM_KEYS.has(key));
  if (reserved === undefined) return objects.map((json) => ({ json }));
  const other = keys.find((key) => !ITEM_KEYS.has(key));
  if (other !== undefined) {
    throw new NodeError(`The returned array mixes "${reserved}", which is a key of items, with the field "${other}"`, {
      description: 'Put the fields of each item under "json".',
    });
  }
  if (objects.some((object) => 'json' in object)) return objects;
  return objects.map((object) => ('binary' in object ? { json: {}, ...object } : { json: object }));
}

/** What a script returned for one item. */
export function shapeOne(returned: unknown): JsonObject {
  if (!isObject(returned)) return refuse(`The code returned ${kindOf(returned)}, not an object`);
  return 'json' in returned ? returned : { json: returned };
}

export function toItem({ json, pairedItem }: JsonObject): Item {
  if (!isObject(json)) return refuse(`The "json" of a returned item is ${kindOf(json)}, not an object`);
  if (!Array.isArray(pairedItem)) return { json, pairedItem: toLink(pairedItem) };
  return { json, pairedItem: pairedItem.flatMap((link) => toLink(link) ?? []) };
}

/** Stores the files that have their content in `data`. The others must be stored already. */
export async function toFiles(binary: Json, files: Files): Promise<Record<string, BinaryFile>> {
  if (!isObject(binary)) throw new NodeError(`The "binary" of a returned item is ${kindOf(binary)}, not an object`);
  const entries: [string, BinaryFile][] = [];
  for (const [key, file] of Object.entries(binary)) entries.push([key, await toFile(key, file, files)]);
  return Object.fromEntries(entries);
}

async function toFile(key: string, file: Json, files: Files): Promise<BinaryFile> {
  const { data, id, bytes, ...rest } = isObject(file) ? file : ({} as JsonObject);
  const details: Partial<BinaryFile> = Object.fromEntries(
    Object.entries(rest).filter(([, value]) => typeof value === 'string'),
  );
  const content = contentOf(data);
  if (content) {
    const stored = await files.write(content, details);
    return { ...details, id: stored.id, bytes: stored.bytes, mimeType: stored.mimeType, fileSize: stored.fileSize };
  }
  if (typeof id === 'string' && typeof bytes === 'number') {
    return { mimeType: 'application/octet-stream', fileSize: '', ...details, id, bytes };
  }
  throw new NodeError(`The returned file "${key}" has no content`, {
    description: 'Give it "data" in base64, or make it with this.helpers.prepareBinaryData().',
  });
}

/** Base64, or a Buffer as JSON writes it. */
function contentOf(data: Json | undefined): Buffer | undefined {
  if (typeof data === 'string') return Buffer.from(data, 'base64');
  return isObject(data) && Array.isArray(data.data) ? Buffer.from(data.data as number[]) : undefined;
}

/** A script cannot name a place in the journal. What names no item is no link. */
function toLink(link: Json | undefined): Link | undefined {
  const { item, input }: Partial<JsonObject> = isObject(link) ? link : { item: link };
  if (!isIndex(item)) return undefined;
  return isIndex(input) && input > 0 ? { item, input } : { item };
}

function isIndex(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0;
}

function kindOf(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (value === null) return 'null';
  return Array.isArray(value) ? 'an array' : `a ${typeof value}`;
}

function refuse(message: string): never {
  throw new NodeError(message, { description: HOW_TO_RETURN });
}
