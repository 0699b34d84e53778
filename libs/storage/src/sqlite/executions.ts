import { isFinal, mustBeDurable, recordId } from '@millrace/journal';
import type { ExecutionFilter, ExecutionRow, Executions, FailureGroup, KeyedRow, NewExecution, Win } from '../ports.ts';
import { areRare, endOfPrefix } from '../ranges.ts';
import { type Database, HAS_RARE_STATUS } from './database.ts';

type Columns = Record<string, string | number | null>;

function withoutNulls(columns: Columns): object {
  return Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== null));
}

function toRow({ cause: _cause, unlisted, stopRequested, tagIds, labels, ...columns }: Columns): ExecutionRow {
  return {
    ...(withoutNulls(columns) as ExecutionRow),
    ...(unlisted && { unlisted: true }),
    ...(stopRequested && { stopRequested: true }),
    ...(tagIds && { tagIds: JSON.parse(String(tagIds)) as string[] }),
    ...(labels && { labels: JSON.parse(String(labels)) as string[] }),
  };
}

/** What follows `FROM executions`, and its values. */
function sourceOf(filter: ExecutionFilter): [sql: string, ...values: (string | number)[]] {
  const {
    statuses,
    labels = [],
    isMended,
    isRetry,
    isManual,
    stoppedBefore,
    unlisted,
    fromId = '',
    belowId = endOfPrefix(''),
    ...equal
  } = filter;
  const isRare = areRare(statuses);
  const isOpen = !isRare && statuses?.includes('success') === false;
  const tests: [test: string, value: string | number | undefined][] = [
    ['id >= ?', fromId],
    ['id < ?', belowId],
    ['(unlisted IS NOT NULL) = ?', Number(unlisted === true)],
    ['status IN (SELECT value FROM json_each(?))', statuses && JSON.stringify(statuses)],
    ['(retrySuccessId IS NOT NULL) = ?', isMended === undefined ? undefined : Number(isMended)],
    ['(retryOf IS NOT NULL) = ?', isRetry === undefined ? undefined : Number(isRetry)],
    [`(mode = 'manual') = ?`, isManual === undefined ? undefined : Number(isManual)],
    ['stoppedAt < ?', stoppedBefore],
    ...labels.map((label): [string, string] => ['instr(labels, ?)', JSON.stringify(label)]),
    ...Object.entries(equal).map(([column, value]): [string, string | undefined] => [`${column} = ?`, value]),
  ];
  const given = tests.filter(([, value]) => value !== undefined);
  // Left to itself the planner walks the whole table for the order of ids. Every `new` row is in a lane.
  const narrowed = isRare
    ? `INDEXED BY executionsByStatus WHERE ${HAS_RARE_STATUS} AND`
    : isOpen
      ? `WHERE id IN (SELECT id FROM executions WHERE lane > '' UNION SELECT id FROM executions INDEXED BY executionsByStatus WHERE ${HAS_RARE_STATUS}) AND`
      : 'WHERE';
  return [`${narrowed} ${given.map(([test]) => test).join(' AND ')}`, ...given.map(([, value]) => value!)];
}

/** Record 0 is kept with the other records, in the same transaction as its row, so that rows stay small. */
export function sqliteExecutions(db: Database): Executions {
  const select = (where: string, ...values: (string | number)[]): ExecutionRow[] =>
    db.all<Columns>(`SELECT * FROM executions WHERE ${where}`, ...values).map(toRow);
  const start = (id: string): Uint8Array | undefined =>
    db.get<{ bytes: Uint8Array }>('SELECT bytes FROM records WHERE id = ?', recordId(id, 0))?.bytes;

  function insert(row: NewExecution): Win {
    const { id, workflowId, snapshot, mode, status, seq, lane, unlisted, parentId, retryOf, cause, key, eventKey } =
      row;
    const isNew = db.run(
      `INSERT INTO executions (id, workflowId, snapshot, mode, status, seq, lane, unlisted, parentId, retryOf, cause, key, eventKey)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
      ...[id, workflowId, snapshot, mode, status, seq, lane ?? null, unlisted ? 1 : null, parentId ?? null],
      ...[retryOf ?? null, cause, key ?? null, eventKey ?? null],
    );
    if (isNew) return db.run('INSERT INTO records VALUES (?, ?)', recordId(id, 0), row.start) && 'first';
    return db.get<{ cause: string }>('SELECT cause FROM executions WHERE id = ?', id)?.cause === cause && 'again';
  }

  return {
    insert: async (rows) => db.write('synced', () => rows.map(insert)),

    advance: async (updates) =>
      db.write(updates.some(mustBeDurable) ? 'synced' : 'unsynced', () => {
        for (const {
          journal,
          seq,
          status,
          lane,
          waitTill,
          stoppedAt,
          failedNode,
          failure,
          labels,
          unlisted,
        } of updates) {
          db.run(
            `UPDATE executions SET seq = ?1, status = ?2, lane = ?3, waitTill = ?4, stoppedAt = ?5, failedNode = ?6,
             unlisted = coalesce(?7, unlisted), failure = ?9, labels = coalesce(?10, labels), key = iif(?11, NULL, key)
             WHERE id = ?8 AND seq < ?1`,
            ...[seq, status, lane ?? null, waitTill ?? null, stoppedAt ?? null, failedNode ?? null],
            ...[
              unlisted ? 1 : null,
              journal,
              failure ?? null,
              labels ? JSON.stringify(labels) : null,
              Number(isFinal(status)),
            ],
          );
        }
      }),

    markRunning: async (ids) =>
      db.write('unsynced', () => {
        for (const id of ids) db.run(`UPDATE executions SET status = 'running' WHERE id = ? AND status = 'new'`, id);
      }),

    patch: async (id, { retryId, retrySuccessId, stopRequested, tagIds }) =>
      db.write('synced', () => {
        db.run(
          `UPDATE executions SET retrySuccessId = coalesce(?, retrySuccessId), stopRequested = coalesce(?, stopRequested),
           tagIds = coalesce(?, tagIds), retryId = coalesce(?, retryId) WHERE id = ?`,
          ...[
            retrySuccessId ?? null,
            stopRequested ? 1 : null,
            tagIds ? JSON.stringify(tagIds) : null,
            retryId ?? null,
            id,
          ],
        );
      }),

    get: async (ids) => select('id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)),

    starts: async (ids) =>
      ids.flatMap((id) => {
        const bytes = start(id);
        return bytes ? [{ id, bytes }] : [];
      }),

    list: async (filter, limit, skip = 0) => {
      const [source, ...values] = sourceOf(filter);
      return db
        .all<Columns>(`SELECT * FROM executions ${source} ORDER BY id DESC LIMIT ? OFFSET ?`, ...values, limit, skip)
        .map(toRow);
    },

    count: async (filter) => {
      const [source, ...values] = sourceOf(filter);
      return db.get<{ count: number }>(`SELECT count(*) AS count FROM executions ${source}`, ...values)!.count;
    },

    groups: async (filter, limit) => {
      const [source, ...values] = sourceOf(filter);
      const sql = `SELECT workflowId, failedNode, failure, count(*) AS count, min(id) AS firstId, max(id) AS lastId
        FROM executions ${source} GROUP BY 1, 2, 3 ORDER BY count DESC, lastId DESC LIMIT ?`;
      return db.all<Columns>(sql, ...values, limit).map(withoutNulls) as FailureGroup[];
    },

    detached: async (journal) => select('id > ? AND id < ?', `${journal}.`, endOfPrefix(`${journal}.`)),

    lanes: async (belowId = endOfPrefix('')) => {
      const lanes: string[] = [];
      const next = 'SELECT lane, id FROM executions WHERE lane > ? ORDER BY lane, id LIMIT 1';
      for (let oldest = { lane: '', id: '' }, found; (found = db.get<typeof oldest>(next, oldest.lane)); oldest = found)
        if (found.id < belowId) lanes.push(found.lane);
      return lanes;
    },

    queued: async (lane, except, limit, afterId = '') =>
      db
        .all<{ id: string; seq: number; key: string | null }>(
          'SELECT id, seq, key FROM executions WHERE lane = ? AND id > ? AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ?',
          ...[lane, afterId, JSON.stringify(except), limit],
        )
        .map(({ id, seq, key }) => ({ id, seq, key: key ?? undefined, start: start(id)! })),

    length: async (lane, limit) =>
      db.get<{ count: number }>(
        'SELECT count(*) AS count FROM (SELECT 1 FROM executions WHERE lane = ? LIMIT ?)',
        lane,
        limit,
      )!.count,

    withKeys: async (keys, limit) => {
      const sql = `SELECT id, key, seq, lane FROM executions WHERE key IN (SELECT value FROM json_each(?))
        ORDER BY key, seq DESC, id LIMIT ?`;
      return db.all<Columns>(sql, JSON.stringify(keys), limit).map(withoutNulls) as KeyedRow[];
    },

    move: async (ids, from, to) =>
      db.write('unsynced', () => {
        for (const id of ids)
          db.run('UPDATE executions SET lane = ? WHERE id = ? AND lane = ? AND seq = 0', to, id, from);
      }),

    remove: async (ids) =>
      db.write('synced', () => {
        for (const table of ['records', 'chunks', 'timers', 'counters', 'executions']) {
          for (const id of ids) db.run(`DELETE FROM ${table} WHERE id >= ? AND id < ?`, id, endOfPrefix(id));
        }
      }),
  };
}
