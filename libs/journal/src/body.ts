import type { Cursor, Entry } from '@millrace/engine';
import type { Blobs } from '@millrace/node-kit';
import type { EntryRef, Item, JsonObject } from '@millrace/workflow';
import { type Payload, seal, unseal } from './payload.ts';
import type { JournalRecord } from './record.ts';

/** What a record adds to its journal. Only workers, and the API when it is asked for data, open it. */
export interface Body {
  entries: Entry[];
  /** Only in the records of steps. */
  cursor?: Cursor;
}

export const ENTRIES_PER_RECORD = 100_000;

export function entryRef(seq: number, index: number): EntryRef {
  return seq * ENTRIES_PER_RECORD + index;
}

export function seqOf(ref: EntryRef): number {
  return Math.floor(ref / ENTRIES_PER_RECORD);
}

export function indexOf(ref: EntryRef): number {
  return ref % ENTRIES_PER_RECORD;
}

/** `json` is a place in the body's table, so an item that passes through many nodes is stored once. */
type StoredItem = [json: number, pairedItem?: Item['pairedItem'] | null, binary?: Item['binary']];

interface StoredBody {
  table: JsonObject[];
  entries: { outputs?: StoredItem[][] }[];
  cursor?: Cursor;
}

export async function sealBody(body: Body, blobs: Blobs): Promise<{ body: Payload; size: number }> {
  const text = encodeBody(body);
  return { body: await seal(text, blobs), size: text.length };
}

export async function openBody({ body }: JournalRecord, blobs: Blobs): Promise<Body> {
  return body === undefined ? { entries: [] } : decodeBody(await unseal(body, blobs));
}

function encodeBody({ entries, cursor }: Body): string {
  const places = new Map<JsonObject, number>();
  const table: JsonObject[] = [];
  const store = ({ json, pairedItem, binary }: Item): StoredItem => {
    let place = places.get(json);
    if (place === undefined) places.set(json, (place = table.push(json) - 1));
    return binary ? [place, pairedItem, binary] : [place, pairedItem];
  };
  const stored = entries.map((entry) =>
    'outputs' in entry ? { ...entry, outputs: entry.outputs.map((items) => items.map(store)) } : entry,
  );
  try {
    return JSON.stringify({ table, entries: stored, cursor });
  } catch (cause) {
    throw new Error('The outputs of one step are larger than 512 MiB of JSON. Keep large data in files', { cause });
  }
}

function decodeBody(text: string): Body {
  const { table, entries, cursor } = JSON.parse(text) as StoredBody;
  const restore = ([place, link, binary]: StoredItem): Item => {
    const [json, pairedItem] = [table[place]!, link ?? undefined];
    return binary ? { json, binary, pairedItem } : { json, pairedItem };
  };
  const restored = entries.map((entry) =>
    entry.outputs ? { ...entry, outputs: entry.outputs.map((items) => items.map(restore)) } : entry,
  );
  return { entries: restored as Entry[], cursor };
}
