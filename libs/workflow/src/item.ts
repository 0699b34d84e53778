import type { JsonObject } from './json.ts';

/** A file on an item. Its content is a blob of the execution. */
export interface BinaryFile {
  /** The blob's key. */
  id: string;
  bytes: number;
  mimeType: string;
  fileName?: string;
  fileExtension?: string;
  fileType?: string;
  /** For people: `1.5 kB`. */
  fileSize: string;
}

/** Where an entry stands in a journal; `@millrace/engine` makes and reads these. */
export type EntryRef = number;

/** The items that one node run sent on one output. */
export interface Delivery {
  run: EntryRef;
  output: number;
}

/** The input item that an output item came from. */
export interface Link {
  item: number;
  /** Default 0. */
  input?: number;
  /** Set when the item is not from this run's own input, as with a loop's batches. */
  from?: Delivery;
}

/** Items are shared between node runs, so nothing changes one, or anything in it, after it is made. */
export interface Item {
  json: JsonObject;
  binary?: Record<string, BinaryFile>;
  /** A number is short for `{item}`. */
  pairedItem?: number | Link | Link[];
}

export function linksOf({ pairedItem }: Item): Link[] {
  if (pairedItem === undefined) return [];
  if (typeof pairedItem === 'number') return [{ item: pairedItem }];
  return Array.isArray(pairedItem) ? pairedItem : [pairedItem];
}

/** The same data under another link. */
export function relink({ json, binary }: Item, pairedItem: Item['pairedItem']): Item {
  return binary ? { json, binary, pairedItem } : { json, pairedItem };
}
