import type { Mode, StaticValue, Status, StatusUpdate, Timer } from '@millrace/journal';

// Every method throws `Outage` when the database fails, and then its write may or may not have happened. All writes
// can be repeated. They are durable when they return, except where a comment says "may be lost".

/** The row of a journal: what lists and lanes need to know without opening it. */
export interface ExecutionRow {
  id: string;
  workflowId: string;
  snapshot: string;
  mode: Mode;
  status: Status;
  /** The record that `status` follows from. */
  seq: number;
  lane?: string;
  /** Its concurrency key, until it ends. */
  key?: string;
  /** The id of its idempotency key. */
  eventKey?: string;
  waitTill?: number;
  stoppedAt?: number;
  failedNode?: string;
  /** See `causeOf`. */
  failure?: string;
  labels?: string[];
  /** A detached job, or an execution that is about to be discarded. */
  unlisted?: true;
  /** The execution whose failure started this one. */
  parentId?: string;
  retryOf?: string;
  /** Its latest retry. */
  retryId?: string;
  retrySuccessId?: string;
  stopRequested?: true;
  tagIds?: string[];
}

export interface NewExecution extends ExecutionRow {
  /** Tells a repeated insert from another's use of the same id. */
  cause: string;
  /** Record 0, so that accepting an event is one write. */
  start: Uint8Array;
}

export interface ExecutionFilter {
  workflowId?: string;
  statuses?: Status[];
  mode?: string;
  failedNode?: string;
  failure?: string;
  parentId?: string;
  /** It has all of these. */
  labels?: string[];
  /** Whether a retry of it has succeeded. */
  isMended?: boolean;
  isRetry?: boolean;
  isManual?: boolean;
  stoppedBefore?: number;
  /** Unlisted rows, in place of the listed ones. */
  unlisted?: true;
  /** Ids from this one, and below that one. */
  fromId?: string;
  belowId?: string;
}

export interface FailureGroup extends Pick<ExecutionRow, 'workflowId' | 'failedNode' | 'failure'> {
  count: number;
  firstId: string;
  lastId: string;
}

export type KeyedRow = Pick<ExecutionRow, 'id' | 'seq' | 'lane'> & { key: string };

export type ExecutionPatch = Pick<ExecutionRow, 'retryId' | 'retrySuccessId' | 'stopRequested' | 'tagIds'>;

export interface Executions {
  /** False for a row whose id is taken by one of another cause. */
  insert(rows: NewExecution[]): Promise<Win[]>;
  /** Never makes a row. May be lost, unless an update `mustBeDurable`. */
  advance(updates: StatusUpdate[]): Promise<void>;
  /** Only `new` rows change. May be lost. */
  markRunning(ids: string[]): Promise<void>;
  patch(id: string, patch: ExecutionPatch): Promise<void>;
  /** Those that exist, in any order. */
  get(ids: string[]): Promise<ExecutionRow[]>;
  /** Record 0 of those that exist, in any order. */
  starts(ids: string[]): Promise<StoredRecord[]>;
  /** Highest id first. */
  list(filter: ExecutionFilter, limit: number, skip?: number): Promise<ExecutionRow[]>;
  count(filter: ExecutionFilter): Promise<number>;
  /** The largest first. */
  groups(filter: ExecutionFilter, limit: number): Promise<FailureGroup[]>;
  /** The rows of a journal's detached jobs, at any depth. */
  detached(journal: string): Promise<ExecutionRow[]>;
  /** The lanes that have rows, or rows with an id below that one, in order. */
  lanes(belowId?: string): Promise<string[]>;
  /** A lane's rows, oldest first. */
  queued(
    lane: string,
    except: string[],
    limit: number,
    afterId?: string,
  ): Promise<Pick<NewExecution, 'id' | 'seq' | 'key' | 'start'>[]>;
  /** How many rows a lane has, counting no further than `limit`. */
  length(lane: string, limit: number): Promise<number>;
  /** The rows that have these keys, in order of key; within one, those that have started, and then the oldest. */
  withKeys(keys: string[], limit: number): Promise<KeyedRow[]>;
  /** Only rows that have not started, and are in the lane `from`. May be lost. */
  move(ids: string[], from: string, to: string): Promise<void>;
  /** Removes executions with all their data, the rows last. */
  remove(ids: string[]): Promise<void>;
}

export interface StoredRecord {
  /** See `recordId`. */
  id: string;
  bytes: Uint8Array;
}

/** `again` means that an earlier insert has stored this very record; false, that another record has won. */
export type Win = 'first' | 'again' | false;

/** Records from 1 on. Reads give only records that have won for good. */
export interface Records {
  /** The first insert of an id wins. */
  insert(records: StoredRecord[]): Promise<Win[]>;
  /** Those that exist, in any order. */
  get(ids: string[]): Promise<StoredRecord[]>;
  /** In order, both ends included. */
  range(fromId: string, toId: string): Promise<Uint8Array[]>;
  last(journal: string): Promise<Uint8Array | undefined>;
  /** Those of the ids that exist. */
  existing(ids: string[]): Promise<string[]>;
}

export interface Cell {
  version: string;
  text: string;
}

/** Small values that orchestrators share: lanes, and how far each watched trigger has come. Keys begin with a workflow's id. */
export interface Cells {
  get(key: string): Promise<Cell | undefined>;
  /** Compare and set. Unless `durable`, may be lost: a cell that falls behind the rows only causes repeats. It may make a removed cell again. */
  swap(key: string, expectedVersion: string | undefined, next: Cell, durable?: boolean): Promise<boolean>;
  remove(prefix: string): Promise<void>;
}

export interface Timers {
  add(timers: Timer[]): Promise<void>;
  /** Earliest first. */
  due(now: number, limit: number): Promise<Timer[]>;
  /** May be lost. */
  remove(ids: string[]): Promise<void>;
}

/** Counts that go with an execution, whose id their own begin with. */
export interface Counters {
  /** Gives the new count. A repeat counts again. */
  add(id: string, change: number): Promise<number>;
}

export interface StaticDataStore {
  /** Deleted keys too, for their stamps. */
  read(workflowId: string): Promise<StaticValue[]>;
  save(values: StaticValue[]): Promise<void>;
  remove(workflowId: string): Promise<void>;
}

/** Content that is too large for a record, in chunks. Keys begin with the execution's id. */
export interface Chunks {
  put(chunks: StoredRecord[]): Promise<void>;
  /** Those that exist, in any order. */
  get(ids: string[]): Promise<StoredRecord[]>;
  /** In order of their ids, from after that one. */
  page(prefix: string, afterId: string, limit: number): Promise<StoredRecord[]>;
}

/** Under this key the store keeps a random name of its own. */
export const INSTALLATION_KEY = 'installation';

export interface KeyEntry extends StoredRecord {
  expiresAt?: number;
}

/** Values whose first writer wins: idempotency keys, and what Remove Duplicates has seen. Ids begin with a workflow's. */
export interface Keys {
  /** Gives what is then stored under each id. */
  claim(entries: KeyEntry[]): Promise<Uint8Array[]>;
  get(id: string): Promise<Uint8Array | undefined>;
  /** Never makes an entry. */
  replace(id: string, bytes: Uint8Array): Promise<void>;
  count(prefix: string): Promise<number>;
  /** In order of their ids, from after that one. */
  page(prefix: string, afterId: string, limit: number): Promise<StoredRecord[]>;
  remove(prefix: string): Promise<void>;
  /** Removes entries whose time has come, and counts them. */
  expire(now: number, limit: number): Promise<number>;
}

export type DocumentKind =
  | 'workflow'
  | 'version'
  | 'snapshot'
  | 'credential'
  | 'tag'
  | 'variable'
  | 'operation'
  | 'user'
  | 'apiKey'
  | 'audit'
  | 'instance'
  | 'listener'
  | 'results'
  | 'sample';

export interface StoredDocument {
  id: string;
  /** Counts writes, from 1. */
  revision: number;
  text: string;
}

export interface DocumentWrite extends StoredDocument {
  /** Names that no other document of the kind may hold, such as a workflow's routes. */
  claims: string[];
}

export interface DocumentRange {
  prefix?: string;
  /** Where the page before ended. */
  after?: string;
  descending?: boolean;
  limit: number;
}

/** What people edit, as text that the store does not look into. */
export interface Documents {
  get(kind: DocumentKind, id: string): Promise<StoredDocument | undefined>;
  /** `stale` unless the stored revision is one less, or there is none and this is 1; `taken` when a claim is. */
  put(kind: DocumentKind, document: DocumentWrite): Promise<'saved' | 'stale' | 'taken'>;
  /** With a revision, only that one. Tells whether it removed anything. */
  remove(kind: DocumentKind, id: string, revision?: number): Promise<boolean>;
  list(kind: DocumentKind, range: DocumentRange): Promise<StoredDocument[]>;
  /** Each claim, with the id of its holder. */
  claims(kind: DocumentKind): Promise<Map<string, string>>;
  /** A counter that tells caches when to start over. */
  generation(): Promise<number>;
  nextGeneration(): Promise<void>;
}

/** What a database driver implements. */
export interface Driver {
  /** Each call is a round trip to a server or a thread. */
  isRemote?: true;
  executions: Executions;
  records: Records;
  cells: Cells;
  timers: Timers;
  counters: Counters;
  staticData: StaticDataStore;
  chunks: Chunks;
  keys: Keys;
  documents: Documents;
  close(): Promise<void>;
}
