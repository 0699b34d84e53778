import { hash } from 'node:crypto';
import { decodeRecord, executionOf, type JournalRecord, laneOf, recordId, toBytes } from '@millrace/journal';
import type { Blobs } from '@millrace/node-kit';
import { messageOf, Outage } from '@millrace/workflow';
import type {
  Chunks,
  Crashes,
  Documents,
  Driver,
  ExecutionRow,
  Executions,
  Lanes,
  NewExecution,
  Records,
  StaticDataStore,
  Timers,
} from './ports.ts';

const CHUNK_BYTES = 1024 * 1024;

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
  const { workflowId, snapshot, mode } = start.origin;
  const lane = laneOf(start);
  return {
    id: start.journal,
    workflowId,
    snapshot,
    mode,
    status: 'new',
    seq: 0,
    lane,
    ...more,
    cause,
    start: toBytes(start),
  };
}

/** The store: a driver's ports, and the reads and writes that span several of them. */
export class Storage {
  readonly executions: Executions;
  readonly records: Records;
  readonly lanes: Lanes;
  readonly timers: Timers;
  readonly crashes: Crashes;
  readonly staticData: StaticDataStore;
  readonly documents: Documents;
  readonly #chunks: Chunks;

  constructor(private readonly driver: Driver) {
    this.executions = reportingOutages(driver.executions);
    this.records = reportingOutages(driver.records);
    this.lanes = reportingOutages(driver.lanes);
    this.timers = reportingOutages(driver.timers);
    this.crashes = reportingOutages(driver.crashes);
    this.staticData = reportingOutages(driver.staticData);
    this.documents = reportingOutages(driver.documents);
    this.#chunks = reportingOutages(driver.chunks);
  }

  /** Tells for each record whether it won. */
  append(records: JournalRecord[]): Promise<boolean[]> {
    return this.records.insert(
      records.map((record) => ({ id: recordId(record.journal, record.seq), bytes: toBytes(record) })),
    );
  }

  /** The records from `from` to `to`, both included, as far as they exist. */
  async read(journal: string, from: number, to: number): Promise<JournalRecord[]> {
    const [start, rest] = await Promise.all([
      from === 0 ? this.executions.start(journal) : undefined,
      to > 0 ? this.records.range(recordId(journal, from), recordId(journal, to)) : [],
    ]);
    return (start ? [start, ...rest] : rest).map(decodeRecord);
  }

  async lastRecord(journal: string): Promise<JournalRecord | undefined> {
    const bytes = (await this.records.last(journal)) ?? (await this.executions.start(journal));
    return bytes && decodeRecord(bytes);
  }

  /** The blobs of a journal's execution, each under the hash of its content. */
  blobs(journal: string): Blobs {
    const prefixOf = (key: string): string => `${executionOf(journal)}/${key}/`;
    return {
      put: async (content) => {
        const key = hash('sha256', content, 'base64url');
        const chunks = Array.from({ length: Math.ceil(content.length / CHUNK_BYTES) || 1 }, (_, index) => ({
          id: prefixOf(key) + String(index).padStart(6, '0'),
          bytes: content.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
        }));
        await this.#chunks.put(chunks);
        return key;
      },
      get: async (key) => {
        const chunks = await this.#chunks.withPrefix(prefixOf(key));
        if (chunks.length === 0) throw new Error(`The execution has no file or output with the key "${key}"`);
        return Buffer.concat(chunks.map(({ bytes }) => bytes));
      },
    };
  }

  async copyBlobs(fromExecution: string, toExecution: string): Promise<void> {
    const chunks = await this.#chunks.withPrefix(`${fromExecution}/`);
    if (chunks.length === 0) return;
    await this.#chunks.put(
      chunks.map(({ id, bytes }) => ({ id: toExecution + id.slice(fromExecution.length), bytes })),
    );
  }

  close(): Promise<void> {
    return this.driver.close();
  }
}
