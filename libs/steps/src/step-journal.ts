import type { Entries, Entry, EntryOf } from '@millrace/engine';
import { type Body, entryRef, indexOf, type JournalRecord, openBody, seqOf } from '@millrace/journal';
import type { StreamingBlobs } from '@millrace/node-kit';
import type { Storage } from '@millrace/storage';
import { type EntryRef, NotLoaded } from '@millrace/workflow';
import { LRUCache } from 'lru-cache';

/** Walks go backwards, so a load brings the records before the wanted one too. */
const RECORDS_PER_LOAD = 16;
/** Characters of JSON. */
const CACHE_SIZE = 64 * 1024 * 1024;

export interface OpenBody extends Body {
  size: number;
}

/** The bodies of records that are known to have won. */
export class BodyCache {
  readonly #bodies: LRUCache<string, OpenBody>;

  /** With `keptMs`, a body leaves when it has not been read for that long. */
  constructor(keptMs?: number) {
    const expiry = keptMs && { ttl: keptMs, ttlAutopurge: true, updateAgeOnGet: true };
    this.#bodies = new LRUCache({ maxSize: CACHE_SIZE, sizeCalculation: ({ size }) => size + 1000, ...expiry });
  }

  get(journal: string, seq: number): OpenBody | undefined {
    return this.#bodies.get(`${journal}:${seq}`);
  }

  set(journal: string, seq: number, body: OpenBody): void {
    this.#bodies.set(`${journal}:${seq}`, body);
  }

  /** For a journal that has ended or is suspended. What lies further back leaves when the room is needed. */
  forget(journal: string, lastSeq: number): void {
    for (let seq = Math.max(0, lastSeq - RECORDS_PER_LOAD); seq < lastSeq; seq++)
      this.#bodies.delete(`${journal}:${seq}`);
  }
}

/** A journal as one step sees it: earlier records load on demand, and new entries gather for the next. */
export class StepJournal implements Entries {
  readonly added: Entry[] = [];
  readonly blobs: StreamingBlobs;
  readonly #records = new Map<number, JournalRecord>();
  readonly #bodies = new Map<number, OpenBody>();

  constructor(
    private readonly storage: Storage,
    private readonly cache: BodyCache,
    readonly id: string,
    readonly seq: number,
    previous?: JournalRecord,
  ) {
    this.blobs = storage.blobs(id);
    if (previous) this.#records.set(previous.seq, previous);
  }

  add(entry: Entry): EntryRef {
    return entryRef(this.seq, this.added.push(entry) - 1);
  }

  isNew(ref: EntryRef): boolean {
    return seqOf(ref) === this.seq;
  }

  get<K extends Entry['kind']>(kind: K, ref: EntryRef): EntryOf<K> {
    const seq = seqOf(ref);
    const entries = seq === this.seq ? this.added : this.#opened(seq)?.entries;
    if (!entries) throw new NotLoaded(this.body(seq).then(() => {}));
    const entry = entries[indexOf(ref)];
    if (entry?.kind !== kind) throw new Error(`Journal ${this.id} has no ${kind} entry at ${ref}`);
    return entry as EntryOf<K>;
  }

  async record(seq: number): Promise<JournalRecord> {
    if (!this.#records.has(seq)) {
      const from = seq === this.seq - 1 ? seq : Math.max(0, seq - RECORDS_PER_LOAD + 1);
      for (const record of await this.storage.read(this.id, from, seq)) this.#records.set(record.seq, record);
    }
    const record = this.#records.get(seq);
    if (!record) throw new Error(`Journal ${this.id} has no record ${seq}`);
    return record;
  }

  async body(seq: number): Promise<Body> {
    let body = this.#opened(seq);
    if (!body) {
      const record = await this.record(seq);
      const { entries, cursor } = await openBody(record, this.blobs);
      body = { entries, cursor, size: record.size ?? 0 };
      this.#bodies.set(seq, body);
    }
    return body;
  }

  /** For a record that the caller has read. */
  open(record: JournalRecord): Promise<Body> {
    this.#records.set(record.seq, record);
    return this.body(record.seq);
  }

  /** Keeps what this step has read for the steps after it. */
  share(): void {
    for (const [seq, body] of this.#bodies) this.cache.set(this.id, seq, body);
  }

  #opened(seq: number): OpenBody | undefined {
    let body = this.#bodies.get(seq);
    if (!body && (body = this.cache.get(this.id, seq))) this.#bodies.set(seq, body);
    return body;
  }
}
