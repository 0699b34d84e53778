import type { Keys, StoredRecord } from '../ports.ts';
import { endOfPrefix } from '../ranges.ts';
import type { Database } from './database.ts';

export function sqliteKeys(db: Database): Keys {
  const get = (id: string): Uint8Array | undefined =>
    db.get<StoredRecord>('SELECT bytes FROM keys WHERE id = ?', id)?.bytes;
  return {
    claim: async (entries) =>
      db.write('synced', () =>
        entries.map(({ id, bytes, expiresAt = null }) =>
          db.run('INSERT INTO keys VALUES (?, ?, ?) ON CONFLICT DO NOTHING', id, bytes, expiresAt) ? bytes : get(id)!,
        ),
      ),
    get: async (id) => get(id),
    replace: async (id, bytes) =>
      db.write('synced', () => void db.run('UPDATE keys SET bytes = ? WHERE id = ?', bytes, id)),
    count: async (prefix) =>
      db.get<{ count: number }>(
        'SELECT count(*) AS count FROM keys WHERE id >= ? AND id < ?',
        prefix,
        endOfPrefix(prefix),
      )!.count,
    page: async (prefix, afterId, limit) =>
      db.all<StoredRecord>(
        'SELECT id, bytes FROM keys WHERE id >= ? AND id > ? AND id < ? ORDER BY id LIMIT ?',
        ...[prefix, afterId, endOfPrefix(prefix), limit],
      ),
    remove: async (prefix) =>
      db.write('synced', () => void db.run('DELETE FROM keys WHERE id >= ? AND id < ?', prefix, endOfPrefix(prefix))),
    expire: async (now, limit) =>
      db.write(
        'unsynced',
        () =>
          db.all(
            'DELETE FROM keys WHERE id IN (SELECT id FROM keys WHERE expiresAt <= ? LIMIT ?) RETURNING id',
            now,
            limit,
          ).length,
      ),
  };
}
