import { recordId } from '@millrace/journal';
import type { Json } from '@millrace/workflow';
import type { Chunks, Driver, Cells, Records, StaticDataStore, StoredRecord, Timers, Win } from '../ports.ts';
import { endOfPrefix } from '../ranges.ts';
import { Database } from './database.ts';
import { sqliteDocuments } from './documents.ts';
import { sqliteExecutions } from './executions.ts';
import { sqliteKeys } from './keys.ts';

export function sqliteDriver(file: string): Driver {
  const db = new Database(file);
  return {
    executions: sqliteExecutions(db),
    records: records(db),
    cells: cells(db),
    timers: timers(db),
    counters: { add: async (id, change) => db.count(id, change) },
    staticData: staticData(db),
    chunks: chunks(db),
    keys: sqliteKeys(db),
    documents: sqliteDocuments(db),
    close: async () => db.close(),
  };
}

function records(db: Database): Records {
  const insert = ({ id, bytes }: StoredRecord): Win =>
    db.run('INSERT INTO records VALUES (?, ?) ON CONFLICT DO NOTHING', id, bytes)
      ? 'first'
      : db.get('SELECT 1 FROM records WHERE id = ? AND bytes = ?', id, bytes) !== undefined && 'again';
  return {
    insert: async (batch) => db.write('synced', () => batch.map(insert)),
    get: async (ids) =>
      db.all('SELECT * FROM records WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)),
    range: async (fromId, toId) =>
      db
        .all<StoredRecord>(
          `SELECT bytes FROM records WHERE id BETWEEN ? AND ? AND id NOT LIKE ? ORDER BY id`,
          fromId,
          toId,
          recordId('%', 0),
        )
        .map(({ bytes }) => bytes),
    last: async (journal) => {
      const sql = 'SELECT bytes FROM records WHERE id > ? AND id < ? ORDER BY id DESC LIMIT 1';
      return db.get<StoredRecord>(sql, recordId(journal, 0), endOfPrefix(`${journal}:`))?.bytes;
    },
    existing: async (ids) => ids.filter((id) => db.get('SELECT 1 FROM records WHERE id = ?', id)),
  };
}

function cells(db: Database): Cells {
  return {
    get: async (key) => db.get('SELECT version, text FROM cells WHERE id = ?', key),
    remove: async (prefix) =>
      db.write('synced', () => void db.run('DELETE FROM cells WHERE id >= ? AND id < ?', prefix, endOfPrefix(prefix))),
    swap: async (key, expected, { version, text }, durable) =>
      db.write(durable ? 'synced' : 'unsynced', () =>
        expected === undefined
          ? db.run('INSERT INTO cells VALUES (?, ?, ?) ON CONFLICT DO NOTHING', key, version, text)
          : db.run('UPDATE cells SET version = ?, text = ? WHERE id = ? AND version = ?', version, text, key, expected),
      ),
  };
}

function timers(db: Database): Timers {
  return {
    add: async (batch) =>
      db.write('synced', () => {
        for (const { id, journal, dueAt } of batch) {
          db.run('INSERT INTO timers VALUES (?, ?, ?) ON CONFLICT DO NOTHING', id, journal, dueAt);
        }
      }),
    due: async (now, limit) => db.all('SELECT * FROM timers WHERE dueAt <= ? ORDER BY dueAt LIMIT ?', now, limit),
    remove: async (ids) =>
      db.write('unsynced', () => ids.forEach((id) => db.run('DELETE FROM timers WHERE id = ?', id))),
  };
}

function staticData(db: Database): StaticDataStore {
  return {
    read: async (workflowId) =>
      db
        .all<{ scope: string; key: string; value: string | null; stamp: number }>(
          'SELECT scope, key, value, stamp FROM staticData WHERE workflowId = ? ORDER BY rowid',
          workflowId,
        )
        .map(({ value, ...row }) => ({
          workflowId,
          ...row,
          value: value === null ? undefined : (JSON.parse(value) as Json),
        })),
    save: async (values) =>
      db.write('synced', () => {
        for (const { workflowId, scope, key, value, stamp } of values) {
          db.run(
            'INSERT INTO staticData VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET value = ?4, stamp = ?5 WHERE stamp <= ?5',
            ...[workflowId, scope, key, value === undefined ? null : JSON.stringify(value), stamp],
          );
        }
      }),
    remove: async (workflowId) =>
      db.write('synced', () => void db.run('DELETE FROM staticData WHERE workflowId = ?', workflowId)),
  };
}

function chunks(db: Database): Chunks {
  return {
    put: async (batch) =>
      db.write('synced', () => {
        for (const { id, bytes } of batch) db.run('INSERT INTO chunks VALUES (?, ?) ON CONFLICT DO NOTHING', id, bytes);
      }),
    get: async (ids) =>
      db.all('SELECT * FROM chunks WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)),
    page: async (prefix, afterId, limit) =>
      db.all(
        'SELECT * FROM chunks WHERE id > max(?, ?) AND id < ? ORDER BY id LIMIT ?',
        prefix,
        afterId,
        endOfPrefix(prefix),
        limit,
      ),
  };
}
