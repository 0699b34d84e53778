import { recordId } from '@millrace/journal';
import type { ExecutionRow, Executions, NewExecution } from '../ports.ts';
import { endOfPrefix } from '../ranges.ts';
import type { Database } from './database.ts';

type Columns = Record<string, string | number | null>;

function toRow({ cause: _cause, unlisted, stopRequested, tagIds, ...columns }: Columns): ExecutionRow {
  return {
    ...(Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== null)) as unknown as ExecutionRow),
    ...(unlisted && { unlisted: true }),
    ...(stopRequested && { stopRequested: true }),
    ...(tagIds && { tagIds: JSON.parse(String(tagIds)) as string[] }),
  };
}

/** Record 0 is kept with the other records, in the same transaction as its row, so that rows stay small. */
export function sqliteExecutions(db: Database): Executions {
  const select = (where: string, ...values: (string | number)[]): ExecutionRow[] =>
    db.all<Columns>(`SELECT * FROM executions WHERE ${where}`, ...values).map(toRow);
  const start = (id: string): Uint8Array | undefined =>
    db.get<{ bytes: Uint8Array }>('SELECT bytes FROM records WHERE id = ?', recordId(id, 0))?.bytes;

  function insert(row: NewExecution): boolean {
    const { id, workflowId, snapshot, mode, status, seq, lane, unlisted, parentId, retryOf, cause } = row;
    const isNew = db.run(
      `INSERT INTO executions (id, workflowId, snapshot, mode, status, seq, lane, unlisted, parentId, retryOf, cause)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
      ...[id, workflowId, snapshot, mode, status, seq, lane ?? null, unlisted ? 1 : null, parentId ?? null],
      ...[retryOf ?? null, cause],
    );
    if (isNew) return db.run('INSERT INTO records VALUES (?, ?)', recordId(id, 0), row.start);
    return db.get<{ cause: string }>('SELECT cause FROM executions WHERE id = ?', id)?.cause === cause;
  }

  return {
    insert: async (rows) => db.write('synced', () => rows.map(insert)),

    advance: async (updates) =>
      db.write(updates.some(({ lane }) => lane) ? 'synced' : 'unsynced', () => {
        for (const { journal, seq, status, lane, waitTill, stoppedAt, failedNode, unlisted } of updates) {
          db.run(
            `UPDATE executions SET seq = ?1, status = ?2, lane = ?3, waitTill = ?4, stoppedAt = ?5, failedNode = ?6,
             unlisted = coalesce(?7, unlisted) WHERE id = ?8 AND seq < ?1`,
            ...[seq, status, lane ?? null, waitTill ?? null, stoppedAt ?? null, failedNode ?? null],
            ...[unlisted ? 1 : null, journal],
          );
        }
      }),

    markRunning: async (ids) =>
      db.write('unsynced', () => {
        for (const id of ids) db.run(`UPDATE executions SET status = 'running' WHERE id = ? AND status = 'new'`, id);
      }),

    patch: async (id, { retrySuccessId, stopRequested, tagIds }) =>
      db.write('synced', () => {
        db.run(
          `UPDATE executions SET retrySuccessId = coalesce(?, retrySuccessId), stopRequested = coalesce(?, stopRequested),
           tagIds = coalesce(?, tagIds) WHERE id = ?`,
          ...[retrySuccessId ?? null, stopRequested ? 1 : null, tagIds ? JSON.stringify(tagIds) : null, id],
        );
      }),

    get: async (ids) => select('id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)),

    start: async (id) => start(id),

    list: async ({ statuses, fromId = '', belowId = endOfPrefix(''), ...equal }, limit) => {
      const wanted = Object.entries(equal).filter(([, value]) => value !== undefined);
      const tests = wanted.map(([column]) => `${column} = ?`);
      if (statuses) tests.push('status IN (SELECT value FROM json_each(?))');
      return select(
        `${['unlisted IS NULL AND id >= ? AND id < ?', ...tests].join(' AND ')} ORDER BY id DESC LIMIT ?`,
        ...[
          fromId,
          belowId,
          ...wanted.map(([, value]) => value),
          ...(statuses ? [JSON.stringify(statuses)] : []),
          limit,
        ],
      );
    },

    detached: async (journal) => select('id > ? AND id < ?', `${journal}.`, endOfPrefix(`${journal}.`)),

    lanes: async () => {
      const lanes: string[] = [];
      const next = 'SELECT lane FROM executions WHERE lane > ? ORDER BY lane LIMIT 1';
      for (let found; (found = db.get<{ lane: string }>(next, lanes.at(-1) ?? ''));) lanes.push(found.lane);
      return lanes;
    },

    queued: async (lane, except, limit) =>
      db
        .all<{ id: string; seq: number }>(
          'SELECT id, seq FROM executions WHERE lane = ? AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ?',
          ...[lane, JSON.stringify(except), limit],
        )
        .map(({ id, seq }) => ({ id, seq, start: start(id)! })),

    remove: async (ids) =>
      db.write('synced', () => {
        for (const table of ['records', 'chunks', 'timers', 'counters', 'executions']) {
          for (const id of ids) db.run(`DELETE FROM ${table} WHERE id >= ? AND id < ?`, id, endOfPrefix(id));
        }
      }),
  };
}
