import { hash } from 'node:crypto';
import { executionOf, FORMAT_VERSION } from '@millrace/journal';
import type { Json } from '@millrace/workflow';
import mongoose, { type ConnectOptions } from 'mongoose';
import type { Chunks, Driver, Records, StaticDataStore, StoredRecord, Timers } from '../ports.ts';
import { requireStoreFormat } from '../ranges.ts';
import { mongoCells } from './cells.ts';
import { ClosingConnection } from './closing-connection.ts';
import { mongoDocuments } from './documents.ts';
import { mongoExecutions } from './executions.ts';
import { mongoKeys } from './keys.ts';
import { type BytesDoc, defineModels, type Models } from './models.ts';
import { fromDoc, pageOf, withIds } from './reads.ts';
import { duplicatesOf, insertFirst, insertLean, LATEST, MAY_BE_LOST, withPrefix } from './writes.ts';

/** Short, so that a gateway answers 503 while its sender still waits. */
const SERVER_SELECTION_MS = 2000;
const SOCKET_TIMEOUT_MS = 20_000;
const DEFAULT_DATABASE = 'millrace';

export function connectionOptions(url: string): ConnectOptions & { connectionType: unknown } {
  return {
    dbName: /\/\/[^/]+\/[^?]/.test(url) ? undefined : DEFAULT_DATABASE,
    writeConcern: { w: 'majority', journal: true },
    readConcern: { level: 'majority' },
    readPreference: 'primary',
    // Callers repeat their writes themselves, and the server's bookkeeping for this is a write of its own.
    retryWrites: false,
    serverSelectionTimeoutMS: SERVER_SELECTION_MS,
    socketTimeoutMS: SOCKET_TIMEOUT_MS,
    connectionType: ClosingConnection,
    bufferCommands: false,
    autoCreate: false,
    autoIndex: false,
  };
}

export async function mongoDriver(url: string): Promise<Driver> {
  const connection = await mongoose.createConnection(url, connectionOptions(url)).asPromise();
  const models = defineModels(connection);
  const count = async (_id: string, update: object): Promise<number> =>
    (await models.counters.findOneAndUpdate({ _id }, update, { upsert: true, returnDocument: 'after' }).lean())!.count;
  try {
    requireStoreFormat(await count('format', { $setOnInsert: { count: FORMAT_VERSION } }));
    await Promise.all(
      Object.values(connection.models).map((model) => model.createCollection().then(() => model.createIndexes())),
    );
  } catch (error) {
    await connection.close();
    throw error;
  }
  return {
    isRemote: true,
    executions: mongoExecutions(models),
    records: records(models),
    cells: mongoCells(models),
    timers: timers(models),
    counters: { add: (id, change) => count(id, { $inc: { count: change } }) },
    staticData: staticData(models),
    chunks: chunks(models),
    keys: mongoKeys(models),
    documents: mongoDocuments(models),
    close: () => connection.close(),
  };
}

/** `execution` is there to be the hashed shard key. */
function toDoc({ id, bytes }: StoredRecord): { _id: string; execution: string; bytes: Uint8Array } {
  return { _id: id, execution: executionOf(id), bytes };
}

function records({ records: model }: Models): Records {
  return {
    insert: (batch) =>
      insertFirst(model, batch.map(toDoc), (stored, { bytes }) => Buffer.compare(stored.bytes.value(), bytes) === 0),
    get: async (ids) =>
      (
        await model
          .find(withIds(ids))
          .batchSize(ids.length + 1)
          .lean<BytesDoc[]>()
      ).map(fromDoc),
    range: async (fromId, toId) => {
      const found = await model
        .find({ _id: { $gte: fromId, $lte: toId }, execution: executionOf(fromId) })
        .sort({ _id: 1 })
        .lean<BytesDoc[]>();
      return found.map(({ bytes }) => bytes.value());
    },
    last: async (journal) =>
      (
        await model
          .findOne({ _id: withPrefix(`${journal}:`), execution: executionOf(journal) })
          .sort({ _id: -1 })
          .lean<BytesDoc>()
      )?.bytes.value(),
    existing: async (ids) => (await model.find(withIds(ids), { _id: 1 }).lean()).map(({ _id }) => _id),
  };
}

function timers({ timers: model }: Models): Timers {
  return {
    add: async (batch) =>
      void (await insertLean(
        model,
        batch.map(({ id, ...fields }) => ({ _id: id, ...fields })),
      )),
    due: async (now, limit) => {
      const found = await model
        .find({ dueAt: { $lte: now } })
        .sort({ dueAt: 1 })
        .limit(limit)
        .readConcern(LATEST)
        .lean();
      return found.map(({ _id, journal, dueAt }) => ({ id: _id, journal, dueAt }));
    },
    remove: async (ids) => void (await model.deleteMany({ _id: { $in: ids } }, MAY_BE_LOST)),
  };
}

function staticData({ staticData: model }: Models): StaticDataStore {
  return {
    read: async (workflowId) => {
      const found = await model
        .find({ _id: withPrefix(`${workflowId}/`) })
        .sort({ since: 1, place: 1 })
        .lean();
      return found.map(({ scope, key, value, stamp }) => ({
        ...{ workflowId, scope, key, stamp },
        value: value === null ? undefined : (JSON.parse(value) as Json),
      }));
    },
    save: async (values) => {
      const writes = values.map(({ workflowId, scope, key, value, stamp }, place) => ({
        updateOne: {
          filter: {
            _id: `${workflowId}/${hash('sha256', JSON.stringify([scope, key]), 'base64url')}`,
            stamp: { $lte: stamp },
          },
          update: {
            $set: { value: value === undefined ? null : JSON.stringify(value), stamp },
            $setOnInsert: { scope, key, since: stamp, place },
          },
          upsert: true,
        },
      }));
      // A duplicate key means a higher stamp, or an insert at the same moment: the second round tells which.
      const duplicates = await duplicatesOf(model.bulkWrite(writes, { ordered: false }));
      if (duplicates.length > 0)
        await duplicatesOf(
          model.bulkWrite(
            duplicates.map((index) => writes[index]!),
            { ordered: false },
          ),
        );
    },
    remove: async (workflowId) => void (await model.deleteMany({ _id: withPrefix(`${workflowId}/`) })),
  };
}

function chunks({ chunks: model }: Models): Chunks {
  return {
    put: async (batch) => void (await insertLean(model, batch.map(toDoc))),
    get: async (ids) => (await model.find(withIds(ids)).lean<BytesDoc[]>()).map(fromDoc),
    page: (prefix, afterId, limit) => pageOf(model, prefix, afterId, limit),
  };
}
