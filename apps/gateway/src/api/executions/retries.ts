import { Catalog } from '@millrace/catalog';
import { during, poll } from '@millrace/concurrency';
import { CONFIG, type Config } from '@millrace/config';
import {
  copyForRetry,
  isFinal,
  type JournalRecord,
  laneOf,
  type Origin,
  retryExecutionId,
  retryRecord,
} from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import { type ExecutionRow, newExecution, Storage } from '@millrace/storage';
import { Inject, Injectable } from '@nestjs/common';
import { ApiError, notFound } from '../api-error.ts';
import { Workflows } from '../workflows/workflows.ts';
import { Executions } from './executions.ts';
import type { RetryOptions } from './schemas.ts';

/** Copies that have no row by then were left by a gateway that died, and are removed. */
const LONGEST_COPY_MS = 3_600_000;
const RECORDS_PER_WRITE = 200;

/** Why an execution must not be retried. Running it twice would make its effects twice. */
export function obstacleTo({ status, retrySuccessId }: ExecutionRow, { force }: RetryOptions): string | undefined {
  if (status === 'success') return 'The execution succeeded, so there is nothing to retry';
  if (force) return undefined;
  if (!isFinal(status)) return `The execution is ${status}. Stop it first, or send {"force": true}`;
  return retrySuccessId && `The retry ${retrySuccessId} has succeeded. Send {"force": true} to run another`;
}

/** A retry is a new execution whose journal begins with a copy of the old one's, so either can be deleted alone. */
@Injectable()
export class Retries {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly workflows: Workflows,
    private readonly executions: Executions,
  ) {}

  /** Gives the new execution's id. */
  async start(failed: ExecutionRow, options: RetryOptions): Promise<string> {
    const snapshot = await this.#snapshotFor(failed, options);
    const journal = retryExecutionId(Date.now());
    await this.storage.remind(journal, Date.now() + LONGEST_COPY_MS);
    const [first, last] = await this.#copy(failed.id, journal, {
      snapshot,
      mode: 'retry',
      retryOf: failed.id,
      key: undefined,
    });
    await this.storage.copyBlobs(failed.id, journal);
    const record = retryRecord(last, Date.now());
    const row = newExecution(first, failed.id, { seq: record.seq, retryOf: failed.id });
    if (!(await this.storage.append(record)) || !(await this.storage.insert(row))) return this.start(failed, options);
    this.bus.ready({ lane: laneOf(record), journal, seq: record.seq, record });
    return journal;
  }

  /** The execution when it has ended or is suspended, or else when a caller has waited long enough. */
  async outcomeOf(id: string): Promise<ExecutionRow> {
    const settled = await poll(
      async () => {
        const row = await this.storage.row(id);
        if (!row) throw notFound('execution', id);
        return isFinal(row.status) || row.status === 'waiting' ? row : undefined;
      },
      during(this.config.answerTimeoutSeconds * 1000),
    );
    return settled ?? this.executions.get(id);
  }

  async #snapshotFor(failed: ExecutionRow, { loadWorkflow, usePublished }: RetryOptions): Promise<string> {
    if (!loadWorkflow && !usePublished) return failed.snapshot;
    if (loadWorkflow && usePublished)
      throw new ApiError(400, 'invalid', 'Choose loadWorkflow or usePublished, not both');
    const { id, value } = await this.workflows.get(failed.workflowId);
    if (usePublished && value.activeVersionId === null)
      throw new ApiError(409, 'not_published', 'The workflow is not published');
    const workflow = usePublished ? await this.catalog.snapshot(value.live) : this.workflows.draftOf(id, value);
    if (failed.failedNode !== undefined && !workflow.graph.has(failed.failedNode)) {
      throw new ApiError(
        409,
        'node_gone',
        `The retry starts at "${failed.failedNode}", and that version has no such node`,
      );
    }
    return (await this.catalog.keep(workflow)).id;
  }

  /** Gives the first and the last copy. The first belongs in the row, so it is not stored here. */
  async #copy(from: string, journal: string, changes: Partial<Origin>): Promise<[JournalRecord, JournalRecord]> {
    let first: JournalRecord | undefined;
    let last: JournalRecord | undefined;
    const batch: JournalRecord[] = [];
    const flush = (): Promise<unknown> => Promise.all(batch.splice(0).map((copy) => this.storage.append(copy)));
    for await (const record of this.storage.scan(from)) {
      last = copyForRetry(record, journal, { ...record.origin, ...changes });
      if (!first) first = last;
      else if (batch.push(last) === RECORDS_PER_WRITE) await flush();
    }
    await flush();
    if (!first || !last) throw notFound('execution', from);
    return [first, last];
  }
}
