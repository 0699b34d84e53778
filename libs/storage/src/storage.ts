import { randomUUID } from 'node:crypto';
import { Batcher, type Pace } from '@millrace/concurrency';
import {
  decodeRecord,
  acceptedAt,
  fromBytes,
  type JournalRecord,
  laneOf,
  type Payload,
  recordId,
  type StatusUpdate,
  type Timer,
  toBytes,
} from '@millrace/journal';
import { messageOf, Outage } from '@millrace/workflow';
import { BlobStore, type StreamingBlobs } from './blob-store.ts';
import { readsById } from './by-id.ts';
import { EventKeys } from './event-keys.ts';
import type {
  KeyedRow,
  KeyEntry,
  Keys,
  Counters,
  Documents,
  Driver,
  ExecutionRow,
  Executions,
  Cells,
  NewExecution,
  Records,
  StaticDataStore,
  StoredRecord,
  Timers,
  Win,
} from './ports.ts';
import { Pulses } from './pulses.ts';

const RECORDS_PER_PAGE = 200;
/** Up to this many are read by their ids, together with other journals'. */
const FEW_RECORDS = 4;

/** A round trip to a server costs as much as twenty documents in it. Nobody waits for a status, so it can wait longer. */
const AWAITED: Pace = { msPerInput: 0.5, longestMs: 10, enough: 24 };
const UNAWAITED: Pace = { msPerInput: 1, longestMs: 50, enough: 96 };

/** Makes every failure of a port an `Outage`, so that none is ever taken for a fault of a workflow. */
function reportingOutages<Port extends object>(port: Port): Port {
  const methods = Object.entries(port) as [string, (...args: unknown[]) => Promise<unknown>][];
  const wrapped = methods.map(([name, method]) => [
    name,
    async (...args: unknown[]): Promise<unknown> => {
      try {
        return await method(...args);
      } catch (cause) {
        throw new Outage(`The database failed: ${messageOf(cause)}`, { cause });
      }
    },
  ]);
  return Object.fromEntries(wrapped) as Port;
}

/** The row that a journal begins with. */
export function newExecution(start: JournalRecord, cause: string, more?: Partial<ExecutionRow>): NewExecution {
  const { workflowId, snapshot, mode, key } = start.origin;
  const lane = laneOf(start);
  return {
    id: start.journal,
    workflowId,
    snapshot,
    mode,
    status: 'new',
    seq: 0,
    lane,
    key,
    ...more,
    cause,
    start: toBytes(start),
  };
}

/** The store: a driver's ports, and single reads and writes that travel in batches or span several ports. */
export class Storage {
  readonly executions: Executions;
  readonly records: Records;
  readonly cells: Cells;
  readonly timers: Timers;
  readonly counters: Counters;
  readonly staticData: StaticDataStore;
  readonly documents: Documents;
  readonly keys: Keys;
  readonly eventKeys: EventKeys;
  readonly pulses: Pulses;
  readonly #blobs: BlobStore;

  readonly #inserts: Batcher<NewExecution, Win>;
  readonly #appends: Batcher<StoredRecord, Win>;
  readonly #advances: Batcher<StatusUpdate>;
  readonly #timers = new Batcher<Timer>((timers) => this.timers.add(timers));
  readonly #claims = new Batcher<KeyEntry, Uint8Array>((entries) => this.keys.claim(entries));
  readonly #removals = new Batcher<string>((ids) => this.executions.remove(ids));
  readonly #rows = readsById((ids) => this.executions.get(ids), 1000);
  readonly #starts = readsById((ids) => this.executions.starts(ids), RECORDS_PER_PAGE);
  readonly #records = readsById((ids) => this.records.get(ids), RECORDS_PER_PAGE);
  readonly #existing = new Batcher<string, boolean>(async (ids) => {
    const found = new Set(await this.records.existing(ids));
    return ids.map((id) => found.has(id));
  });

  constructor(private readonly driver: Driver) {
    this.executions = reportingOutages(driver.executions);
    this.records = reportingOutages(driver.records);
    this.cells = reportingOutages(driver.cells);
    this.timers = reportingOutages(driver.timers);
    this.counters = reportingOutages(driver.counters);
    this.staticData = reportingOutages(driver.staticData);
    this.documents = reportingOutages(driver.documents);
    this.keys = reportingOutages(driver.keys);
    const paced = (pace: Pace): Pace | undefined => (driver.isRemote ? pace : undefined);
    this.#inserts = new Batcher((rows) => this.executions.insert(rows), undefined, paced(AWAITED));
    this.#appends = new Batcher((records) => this.records.insert(records), undefined, paced(AWAITED));
    this.#advances = new Batcher((updates) => this.executions.advance(updates), undefined, UNAWAITED);
    this.eventKeys = new EventKeys(this);
    this.pulses = new Pulses(this.keys);
    this.#blobs = new BlobStore(reportingOutages(driver.chunks));
  }

  /** False when the id is taken by an execution of another cause. */
  insert(row: NewExecution): Promise<Win> {
    return this.#inserts.add(row);
  }

  /** Gives the first value that was stored under the id, which may be this one. */
  async claim<Value>(id: string, value: Value, expiresAt?: number): Promise<Value> {
    return fromBytes(await this.#claims.add({ id, bytes: toBytes(value), expiresAt })) as Value;
  }

  /** Tells whether the record won. */
  append(record: JournalRecord): Promise<Win> {
    return this.#appends.add({ id: recordId(record.journal, record.seq), bytes: toBytes(record) });
  }

  advance(update: StatusUpdate): Promise<void> {
    return this.#advances.add(update);
  }

  addTimer(timer: Timer): Promise<void> {
    return this.#timers.add(timer);
  }

  /** Has an orchestrator look at a journal at that time, whatever becomes of the caller. */
  remind(journal: string, dueAt: number): Promise<void> {
    return this.addTimer({ id: `${journal}:${randomUUID()}`, journal, dueAt });
  }

  /** The stop is stored, and an orchestrator carries it out. */
  async requestStop(journal: string): Promise<void> {
    await this.executions.patch(journal, { stopRequested: true });
    await this.remind(journal, Date.now());
  }

  /** Removes an execution with all its data. Its idempotency key stays, and takes over its answer. */
  async remove({ id, eventKey }: Pick<ExecutionRow, 'id' | 'eventKey'>): Promise<void> {
    if (eventKey && EventKeys.isKept(acceptedAt(id))) {
      const reply = await this.replyTo(id, 0);
      await this.eventKeys.spend(eventKey, {
        execution: id,
        reply: typeof reply === 'object' && 'blob' in reply ? undefined : reply,
      });
    }
    await this.#removals.add(id);
  }

  /** The answer to the request that the record `seq` brought, if a record after `seen` has it. */
  async replyTo(journal: string, seq: number, seen = seq): Promise<Payload | undefined> {
    for await (const { reply, request } of this.scan(journal, seen + 1)) {
      if (reply?.seq === seq) return reply.content;
      if (request?.seq !== seq) break;
    }
    return undefined;
  }

  /** For each key, its first `count` rows in the order of `withKeys`. A long queue behind one key is not read. */
  async heads(keys: string[], count: number): Promise<Map<string, KeyedRow[]>> {
    const heads = new Map<string, KeyedRow[]>();
    for (let rest = keys; rest.length > 0; rest = rest.filter((key) => !heads.has(key))) {
      const limit = 2 * rest.length + count;
      const rows = await this.executions.withKeys(rest, limit);
      const groups = [...Map.groupBy(rows, ({ key }) => key)];
      const isCutShort = rows.length === limit && groups.at(-1)![1].length < count;
      for (const [key, same] of isCutShort ? groups.slice(0, -1) : groups) heads.set(key, same.slice(0, count));
      if (rows.length < limit) break;
    }
    return heads;
  }

  row(journal: string): Promise<ExecutionRow | undefined> {
    return this.#rows.add(journal);
  }

  hasRecord(journal: string, seq: number): Promise<boolean> {
    return this.#existing.add(recordId(journal, seq));
  }

  async record(journal: string, seq: number): Promise<JournalRecord | undefined> {
    const found = await (seq === 0 ? this.#starts.add(journal) : this.#records.add(recordId(journal, seq)));
    return found && decodeRecord(found.bytes);
  }

  /** The records from `from` to `to`, both included, as far as they exist. */
  async read(journal: string, from: number, to: number): Promise<JournalRecord[]> {
    const seqs = Array.from({ length: to - from + 1 }, (_, index) => from + index);
    if (seqs.length <= FEW_RECORDS)
      return (await Promise.all(seqs.map((seq) => this.record(journal, seq)))).filter((each) => each !== undefined);
    const [start, rest] = await Promise.all([
      from === 0 ? this.record(journal, 0) : undefined,
      this.records.range(recordId(journal, from), recordId(journal, to)),
    ]);
    return [...(start ? [start] : []), ...rest.map(decodeRecord)];
  }

  /** Every record from that one on, a page at a time. */
  async *scan(journal: string, from = 0): AsyncGenerator<JournalRecord> {
    for (; ; from += RECORDS_PER_PAGE) {
      const page = await this.read(journal, from, from + RECORDS_PER_PAGE - 1);
      yield* page;
      if (page.length < RECORDS_PER_PAGE) return;
    }
  }

  /** With a right guess at its `seq`, this costs no query of its own. */
  async lastRecord(journal: string, guess?: number): Promise<JournalRecord | undefined> {
    if (guess !== undefined) {
      const [guessed, hasMore] = await Promise.all([this.record(journal, guess), this.hasRecord(journal, guess + 1)]);
      if (guessed && !hasMore) return guessed;
    }
    const bytes = await this.records.last(journal);
    return bytes ? decodeRecord(bytes) : this.record(journal, 0);
  }

  /** The blobs of a journal's execution. */
  blobs(journal: string): StreamingBlobs {
    return this.#blobs.of(journal);
  }

  copyBlobs(fromExecution: string, toExecution: string): Promise<void> {
    return this.#blobs.copy(fromExecution, toExecution);
  }

  close(): Promise<void> {
    return this.driver.close();
  }
}
