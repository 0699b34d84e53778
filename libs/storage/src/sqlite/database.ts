import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { FORMAT_VERSION } from '@millrace/journal';
import { RARE_STATUSES, requireStoreFormat } from '../ranges.ts';

/** SQLite uses a partial index only for a query that repeats its condition word for word. */
export const HAS_RARE_STATUS = `status IN ('${RARE_STATUSES.join("', '")}')`;

const SCHEMA = `
  CREATE TABLE executions (
    id TEXT PRIMARY KEY, workflowId TEXT NOT NULL, snapshot TEXT NOT NULL, mode TEXT NOT NULL, status TEXT NOT NULL,
    seq INTEGER NOT NULL, lane TEXT, waitTill INTEGER, stoppedAt INTEGER, failedNode TEXT, unlisted INTEGER,
    parentId TEXT, retryOf TEXT, retrySuccessId TEXT, stopRequested INTEGER, tagIds TEXT, cause TEXT NOT NULL,
    key TEXT, eventKey TEXT, failure TEXT, labels TEXT, retryId TEXT
  ) WITHOUT ROWID;
  CREATE INDEX executionsByWorkflow ON executions (workflowId, id);
  CREATE INDEX executionsByLane ON executions (lane, id) WHERE lane IS NOT NULL;
  CREATE INDEX executionsByKey ON executions (key, seq DESC, id) WHERE key IS NOT NULL;
  CREATE INDEX executionsByStatus ON executions (status, id) WHERE ${HAS_RARE_STATUS};
  CREATE TABLE keys (id TEXT PRIMARY KEY, bytes BLOB NOT NULL, expiresAt INTEGER);
  CREATE INDEX keysByExpiry ON keys (expiresAt) WHERE expiresAt IS NOT NULL;
  CREATE TABLE records (id TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE chunks (id TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE cells (id TEXT PRIMARY KEY, version TEXT NOT NULL, text TEXT NOT NULL);
  CREATE TABLE timers (id TEXT PRIMARY KEY, journal TEXT NOT NULL, dueAt INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX timersByTime ON timers (dueAt);
  CREATE TABLE counters (id TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE staticData (
    workflowId TEXT, scope TEXT, key TEXT, value TEXT, stamp INTEGER NOT NULL, PRIMARY KEY (workflowId, scope, key)
  );
  CREATE TABLE documents (kind TEXT, id TEXT, revision INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (kind, id));
  CREATE TABLE claims (kind TEXT, claim TEXT, id TEXT NOT NULL, PRIMARY KEY (kind, claim)) WITHOUT ROWID;
  CREATE INDEX claimsByHolder ON claims (kind, id);
  PRAGMA user_version = ${FORMAT_VERSION};
`;

const BUSY_TIMEOUT_MS = 5000;

/** One SQLite file, with its statements prepared once. */
export class Database {
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  #synced = true;

  constructor(file: string) {
    this.#db = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
    const format = (): number => this.get<{ user_version: number }>('PRAGMA user_version')!.user_version;
    if (format() !== 0) requireStoreFormat(format());
    this.#db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 8000');
    this.write('synced', () => format() === 0 && this.#db.exec(SCHEMA));
  }

  /** One transaction. An unsynced one outlives the process, and reaches the disk with the next that is synced. */
  write<T>(durability: 'synced' | 'unsynced', work: () => T): T {
    if (this.#synced !== (durability === 'synced')) {
      this.#db.exec(`PRAGMA synchronous = ${this.#synced ? 'NORMAL' : 'FULL'}`);
      this.#synced = !this.#synced;
    }
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.#db.isTransaction) this.run('ROLLBACK');
    }
  }

  /** Tells whether a row changed. */
  run(sql: string, ...values: SQLInputValue[]): boolean {
    return this.#prepared(sql).run(...values).changes > 0;
  }

  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- the caller knows what its SQL selects
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    const row = this.#prepared(sql).get(...values);
    return row && ({ ...row } as Row);
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** Adds to a counter, and gives its new value. */
  count(id: string, change: number): number {
    const sql = 'INSERT INTO counters VALUES (?1, ?2) ON CONFLICT DO UPDATE SET count = count + ?2 RETURNING count';
    return this.write('synced', () => this.get<{ count: number }>(sql, id, change)!.count);
  }

  close(): void {
    this.#db.close();
  }

  #prepared(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#db.prepare(sql)));
    return statement;
  }
}
