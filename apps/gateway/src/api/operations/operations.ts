import { Shelf, type Stored } from '@millrace/catalog';
import { Loop } from '@millrace/concurrency';
import { acceptedAt, executionIdAt, isFinal } from '@millrace/journal';
import { type ExecutionFilter, type ExecutionRow, Storage } from '@millrace/storage';
import { Log } from '@millrace/telemetry';
import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { type Claims, newDates, newTimedId, update, write } from '../documents.ts';
import { Executions } from '../executions/executions.ts';
import { Retries } from '../executions/retries.ts';
import { filterOf } from '../executions/schemas.ts';
import { Stops } from '../executions/stops.ts';
import type { OperationBody } from './schemas.ts';

const INTERVAL_MS = 1000;
const LARGEST_PAGE = 200;
const PAGES_PER_SECOND = 4;
/** Another gateway repeats a page that has taken this long. Every action can be repeated. */
const LEASE_MS = 10_000;

export interface OperationDocument extends Omit<OperationBody, 'dryRun'> {
  status: 'running' | 'finished' | 'canceled';
  total: number;
  done: number;
  skipped: number;
  /** Why the latest of them was skipped. */
  lastSkipped?: string;
  createdAt: string;
  updatedAt: string;
  /** What is still to do, newest first. */
  rest: ExecutionFilter;
  nextAt: number;
}

const whileRunning: Claims<OperationDocument> = {
  of: ({ status }, id) => (status === 'running' ? [id] : []),
  refusal: () => new Error('An operation holds no claim but its own id'),
};

/** Retries, stops or deletes many executions, a page at a time. Its place is stored, so any gateway can go on with it. */
@Injectable()
export class Operations implements OnApplicationBootstrap, BeforeApplicationShutdown {
  readonly shelf: Shelf<OperationDocument>;
  readonly #loop: Loop;

  constructor(
    private readonly storage: Storage,
    private readonly executions: Executions,
    private readonly retries: Retries,
    private readonly stops: Stops,
    log: Log,
  ) {
    this.shelf = new Shelf(storage.documents, 'operation');
    const pass = async (): Promise<void> =>
      void (await Promise.all([...(await this.shelf.claims()).keys()].map((id) => this.#doPage(id))));
    this.#loop = new Loop(INTERVAL_MS, pass, (error) => log.warn('An operation is held up', error));
  }

  onApplicationBootstrap(): void {
    this.#loop.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.#loop.stop();
  }

  /** Executions that are accepted later are not touched, its own retries among them. Nor are those that end later. */
  async draft({ dryRun: _dryRun, ...body }: OperationBody): Promise<OperationDocument> {
    const given = filterOf(body.filter);
    const now = executionIdAt(Date.now(), 0);
    const rest = { ...given, belowId: given.belowId && given.belowId < now ? given.belowId : now };
    if (given.statuses?.every(isFinal)) rest.stoppedBefore = Date.now() + 1;
    // A failed retry and its original are one event.
    if (body.action === 'retry')
      Object.assign(rest, {
        isMended: false,
        isManual: given.isManual ?? given.mode === 'manual',
        isRetry: given.mode === 'retry',
      });
    const total = await this.storage.executions.count(rest);
    return { ...body, status: 'running', total, done: 0, skipped: 0, ...newDates(), rest, nextAt: 0 };
  }

  async start(value: OperationDocument): Promise<Stored<OperationDocument>> {
    const id = newTimedId();
    await write(this.shelf, id, 0, value, whileRunning);
    this.#loop.runBy(Date.now());
    return { id, revision: 1, value };
  }

  cancel(id: string): Promise<Stored<OperationDocument>> {
    const canceled = (operation: OperationDocument): OperationDocument => {
      if (operation.status !== 'running') throw new ApiError(409, 'finished', `The operation is ${operation.status}`);
      return { ...operation, status: 'canceled', updatedAt: newDates().updatedAt };
    };
    return update(this.shelf, id, canceled, whileRunning);
  }

  async #doPage(id: string): Promise<void> {
    const began = Date.now();
    const { revision, value: operation } = (await this.shelf.get(id))!;
    if (operation.nextAt > began) return this.#loop.runBy(operation.nextAt);
    if (!(await write(this.shelf, id, revision, { ...operation, nextAt: began + LEASE_MS }, whileRunning))) return;

    const size = Math.min(Math.ceil(operation.ratePerSecond / PAGES_PER_SECOND), LARGEST_PAGE);
    const rows = operation.status === 'running' ? await this.storage.executions.list(operation.rest, size) : [];
    const skips = (await Promise.all(rows.map((row) => this.#actOn(row, operation)))).filter(
      (reason) => reason !== undefined,
    );
    const nextAt = began + (rows.length * 1000) / operation.ratePerSecond;
    const advanced = (latest: OperationDocument): OperationDocument =>
      latest.rest.belowId !== operation.rest.belowId
        ? latest
        : {
            ...latest,
            status: latest.status === 'running' && rows.length < size ? 'finished' : latest.status,
            done: latest.done + rows.length - skips.length,
            skipped: latest.skipped + skips.length,
            lastSkipped: skips.at(-1) ?? latest.lastSkipped,
            updatedAt: newDates().updatedAt,
            rest: { ...latest.rest, belowId: rows.at(-1)?.id ?? latest.rest.belowId },
            nextAt,
          };
    await update(this.shelf, id, advanced, whileRunning);
    this.#loop.runBy(nextAt);
  }

  /** Gives the reason when it leaves the execution alone. */
  async #actOn(
    row: ExecutionRow,
    { action, createdAt, loadWorkflow, usePublished }: OperationDocument,
  ): Promise<string | undefined> {
    try {
      if (action === 'delete') await this.executions.remove(row);
      else if (action === 'stop') {
        const journals = await this.executions.unfinishedJournals(row);
        if (journals.length === 0) return `${row.id}: The execution has ended`;
        await this.stops.request(journals);
      } else if (!row.retryId || acceptedAt(row.retryId) < Date.parse(createdAt))
        await this.retries.start(row, { loadWorkflow, usePublished, force: false });
      return undefined;
    } catch (error) {
      if (error instanceof ApiError) return `${row.id}: ${error.message}`;
      throw error;
    }
  }
}
