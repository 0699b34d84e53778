import { EventEmitter } from 'node:events';
import { decodeRecord, type JournalRecord, mustBeDurable, recordId, type StatusUpdate } from '@millrace/journal';
import { type Driver, type ExecutionRow, openSqlite, Storage, type StoredRecord } from '@millrace/storage';
import { clock, type Process } from './clock.ts';
import type { Faults } from './faults.ts';

type Ports = Record<string, Record<string, (...args: unknown[]) => Promise<unknown>>>;
type Call = [port: string, method: string, args: unknown[]];

const WRITE = /^(insert|advance|markRunning|patch|move|remove|swap|add|save|put|claim|replace|nextGeneration)$/;
const MAY_BE_LOST = new Set(['executions.markRunning', 'executions.move', 'timers.remove']);

function mayBeLost([port, method, [updates, , , durable]]: Call): boolean {
  if (method === 'swap') return !durable;
  if (method === 'advance') return !(updates as StatusUpdate[]).some(mustBeDurable);
  return MAY_BE_LOST.has(`${port}.${method}`);
}

const openDatabase = async () => (await openSqlite(':memory:'))['driver'] as unknown as Ports & Driver;

/** The real SQLite driver, behind a network and with a replica set's failovers. */
export class Store extends EventEmitter<{ record: [JournalRecord]; setBack: [journal: string] }> {
  /** When each record won. */
  readonly committedAt = new Map<string, number>();
  /** When each journal was asked to stop. */
  readonly stoppedAt = new Map<string, number>();
  #database!: Ports & Driver;
  #writes: Call[] = [];
  /** A durable write makes all before it durable. */
  #durable = 0;

  constructor(private readonly faults: Faults) {
    super();
  }

  async open(): Promise<void> {
    this.#database = await openDatabase();
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  /** For the test itself: at once, and without faults. */
  direct(): Storage {
    return this.#storage((call) => this.#apply(call));
  }

  of(process: Process): Storage {
    return this.#storage((call) => new Promise((resolve, reject) => this.#send(process, call, resolve, reject)));
  }

  #storage(send: (call: Call) => Promise<unknown>): Storage {
    const ports = Object.entries(this.#database as Ports).map(([port, methods]) => [
      port,
      Object.fromEntries(Object.keys(methods).map((name) => [name, (...args: unknown[]) => send([port, name, args])])),
    ]);
    return new Storage(Object.fromEntries(ports) as Driver);
  }

  #send(process: Process, call: Call, resolve: (result: unknown) => void, reject: (error: Error) => void): void {
    const { faults } = this;
    const [port, method, args] = call;
    if (!faults.leaves(process, `${port}.${method}`)) return;
    const where = `${process.name} ${port}.${method}`;
    const isWrite = WRITE.test(method);
    const fail = () => void clock.after(faults.latency(where), process, () => reject(new Error('No answer')));
    if (faults.strikes('refuse', where)) return fail();
    if (isWrite && faults.strikes('unknownOutcome', where)) {
      // It may land long after its sender has given up.
      clock.after(faults.chance.pick([0, 0, 50, 1500]), undefined, () => void this.#apply(call));
      return fail();
    }
    clock.after(faults.latency(where), undefined, async () => {
      if (isWrite && port !== 'counters' && faults.strikes('duplicate', where)) await this.#apply(call);
      const result = await this.#apply(call);
      if (isWrite) faults.note(`${where} ${summaryOf(args)} -> ${summaryOf(result)}`);
      clock.after(faults.latency(where), process, () => resolve(result));
      if (isWrite && mayBeLost(call) && faults.strikes('rollBack', where))
        clock.after(faults.chance.between(0, 30), undefined, () => void this.#failOver());
    });
  }

  async #apply(call: Call): Promise<unknown> {
    const [port, method, args] = call;
    const journals = method === 'advance' ? (args[0] as StatusUpdate[]).map(({ journal }) => journal) : [];
    // The driver works before it returns, so nothing comes between these three.
    const [before, result, after] = await Promise.all([
      this.#rows(journals),
      this.#database[port]![method]!(...args),
      this.#rows(journals),
    ]);
    for (const { id, seq } of before) if (after.some((row) => row.id === id && row.seq < seq)) this.emit('setBack', id);
    if (!WRITE.test(method)) return result;
    this.#writes.push(call);
    if (!mayBeLost(call)) this.#durable = this.#writes.length;
    if (method === 'patch' && !this.stoppedAt.has(args[0] as string)) this.stoppedAt.set(args[0] as string, clock.now);
    if (port === 'records') for (const { bytes } of args[0] as StoredRecord[]) this.#noteRecord(decodeRecord(bytes));
    return result;
  }

  #rows(journals: string[]): Promise<ExecutionRow[]> | ExecutionRow[] {
    return journals.length > 0 ? this.#database.executions.get(journals) : [];
  }

  #noteRecord(record: JournalRecord): void {
    const id = recordId(record.journal, record.seq);
    if (this.committedAt.has(id)) return;
    this.committedAt.set(id, clock.now);
    this.faults.note(`record ${id} by ${record.madeBy}, then ${record.next.kind}`);
    this.emit('record', record);
  }

  /** The new primary lacks the last writes that were not durable, although they were answered and have been read. */
  async #failOver(): Promise<void> {
    if (this.#durable === this.#writes.length) return;
    const lost = this.#writes.splice(this.faults.chance.between(this.#durable, this.#writes.length - 1));
    this.faults.note(`lost ${lost.map(([port, method]) => `${port}.${method}`).join(', ')}`);
    await this.close();
    await this.open();
    for (const [port, method, args] of this.#writes) await this.#database[port]![method]!(...args);
  }
}

function summaryOf(value: unknown): string {
  if (value instanceof Uint8Array) return '…';
  if (typeof value !== 'object' || !value) return String(value);
  return `(${Object.values(value)
    .filter((each) => each !== undefined)
    .map(summaryOf)
    .join(' ')})`;
}
