import type { Documents, StoredDocument } from '../ports.ts';
import { boundsOf } from '../ranges.ts';
import type { Database } from './database.ts';

export function sqliteDocuments(db: Database): Documents {
  const get = (kind: string, id: string): StoredDocument | undefined =>
    db.get('SELECT id, revision, text FROM documents WHERE kind = ? AND id = ?', kind, id);
  const dropClaims = (kind: string, id: string): boolean =>
    db.run('DELETE FROM claims WHERE kind = ? AND id = ?', kind, id);

  return {
    get: async (kind, id) => get(kind, id),

    put: async (kind, { id, revision, text, claims }) =>
      db.write('synced', () => {
        if ((get(kind, id)?.revision ?? 0) !== revision - 1) return 'stale';
        const isTaken = (claim: string): boolean =>
          db.get('SELECT id FROM claims WHERE kind = ? AND claim = ? AND id != ?', kind, claim, id) !== undefined;
        if (claims.some(isTaken)) return 'taken';
        dropClaims(kind, id);
        for (const claim of new Set(claims)) db.run('INSERT INTO claims VALUES (?, ?, ?)', kind, claim, id);
        db.run('REPLACE INTO documents VALUES (?, ?, ?, ?)', kind, id, revision, text);
        return 'saved';
      }),

    remove: async (kind, id, revision) =>
      db.write('synced', () => {
        const sql = 'DELETE FROM documents WHERE kind = ? AND id = ? AND revision = coalesce(?, revision)';
        const removed = db.run(sql, kind, id, revision ?? null);
        if (removed) dropClaims(kind, id);
        return removed;
      }),

    list: async (kind, range) =>
      db.all(
        `SELECT id, revision, text FROM documents WHERE kind = ? AND id > ? AND id < ?
         ORDER BY id ${range.descending ? 'DESC' : 'ASC'} LIMIT ?`,
        ...[kind, ...boundsOf(range), range.limit],
      ),

    claims: async (kind) => {
      const rows = db.all<{ claim: string; id: string }>('SELECT claim, id FROM claims WHERE kind = ?', kind);
      return new Map(rows.map(({ claim, id }) => [claim, id]));
    },

    generation: async () => db.get<{ count: number }>(`SELECT count FROM counters WHERE id = 'generation'`)?.count ?? 0,

    nextGeneration: async () => void db.count('generation', 1),
  };
}
