import type { ExecutionIds, JournalRecord } from '@millrace/journal';
import type { Storage, StreamingBlobs } from '@millrace/storage';
import { patiently } from './reception.ts';

/** Longer than any request may take. Files that have no execution by then are removed. */
const ORPHANED_AFTER_MS = 15 * 60_000;

/** An event on its way into the store. Its id holds the time of acceptance, so it is drawn as late as can be. */
export class Arrival implements StreamingBlobs {
  #id: string | undefined;
  #reminded: Promise<void> | undefined;

  constructor(
    private readonly storage: Storage,
    private readonly ids: ExecutionIds,
  ) {}

  get id(): string {
    return (this.#id ??= this.ids.next(Date.now()));
  }

  async put(content: Uint8Array): Promise<string> {
    await this.#beforeBlob();
    return patiently(() => this.storage.blobs(this.id).put(content));
  }

  async putStream(...source: Parameters<StreamingBlobs['putStream']>): ReturnType<StreamingBlobs['putStream']> {
    await this.#beforeBlob();
    return this.storage.blobs(this.id).putStream(...source);
  }

  get(key: string): Promise<Buffer> {
    return this.storage.blobs(this.id).get(key);
  }

  stream(key: string): AsyncGenerator<Uint8Array> {
    return this.storage.blobs(this.id).stream(key);
  }

  async copyFilesOf(execution: string): Promise<void> {
    await this.#beforeBlob();
    await this.storage.copyBlobs(execution, this.id);
  }

  /** The event's record under another id, where its files then are too. */
  async under(journal: string, record: JournalRecord): Promise<JournalRecord> {
    if (this.#reminded && journal !== this.id) await this.storage.copyBlobs(this.id, journal);
    return { ...record, journal };
  }

  #beforeBlob(): Promise<void> {
    return (this.#reminded ??= patiently(() => this.storage.remind(this.id, Date.now() + ORPHANED_AFTER_MS)));
  }
}
