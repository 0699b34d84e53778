import type { Model, mongo } from 'mongoose';
import type { Win } from '../ports.ts';
import { endOfPrefix } from '../ranges.ts';

const DUPLICATE_KEY = 11000;

/** For writes that the sweeper repeats when a crash or a failover loses them. All others are majority and journaled. */
export const MAY_BE_LOST = { writeConcern: { w: 1, journal: false } };

/** For reads that must see such writes at once. All others see only what can no longer be rolled back. */
export const LATEST = 'local';

export function isDuplicateKey(error: unknown): boolean {
  return (error as mongo.MongoServerError).code === DUPLICATE_KEY;
}

export function withPrefix(prefix: string): { $gte: string; $lt: string } {
  return { $gte: prefix, $lt: endOfPrefix(prefix) };
}

/**
 * Runs an unordered bulk write, and gives the positions that met a duplicate key. After any other error, the write
 * concern's included, nothing is known about any of the batch, whatever the driver lists as written.
 */
export async function duplicatesOf(write: Promise<unknown>): Promise<number[]> {
  try {
    await write;
    return [];
  } catch (error) {
    const { writeErrors = [], result } = error as Partial<mongo.MongoBulkWriteError>;
    const errors = [writeErrors].flat() as mongo.WriteError[];
    const isKnown = isDuplicateKey(error) && errors.length > 0 && errors.every(isDuplicateKey);
    if (!isKnown || result?.getWriteConcernError()) throw error;
    return errors.map(({ index }) => index);
  }
}

/** Goes round mongoose's documents, which cost more than the write and would drop an invalid one without a word. */
export function insertLean<Doc>(model: Model<Doc>, docs: object[]): Promise<number[]> {
  return duplicatesOf(model.collection.insertMany(docs, { ordered: false, ignoreUndefined: true }));
}

/** Inserts, and tells for each document whether the one that is stored under its id `isSame`. */
export async function insertFirst<Doc extends { _id: string }, New extends { _id: string }>(
  model: Model<Doc>,
  docs: New[],
  isSame: (stored: Doc, doc: New) => boolean,
): Promise<Win[]> {
  const won = docs.map((): Win => 'first');
  const duplicates = await insertLean(model, docs);
  if (duplicates.length === 0) return won;
  const found = await model
    .find()
    .in(
      '_id',
      duplicates.map((index) => docs[index]!._id),
    )
    .lean<Doc[]>();
  const stored = new Map(found.map((doc) => [doc._id, doc]));
  for (const index of duplicates) {
    const doc = docs[index]!;
    const winner = stored.get(doc._id);
    if (!winner) throw new Error(`${doc._id} exists, but is not committed by a majority yet`);
    won[index] = isSame(winner, doc) && 'again';
  }
  return won;
}
