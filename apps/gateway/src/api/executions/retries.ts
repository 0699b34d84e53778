import { Catalog } from '@millrace/catalog';
import { during, poll } from '@millrace/concurrency';
import { CONFIG, type Config } from '@millrace/config';
import {
  acceptedAt,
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
import { traceBelow } from '@millrace/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { ApiError, notFound } from '../api-error.ts';
import { Workflows } from '../workflows/workflows.ts';
import { Executions } from './executions.ts';
import type { RetryOptions } from './schemas.ts';

/** Copies that have no row by then were left by a gateway that died, and are removed. */
const LONGEST_COPY_MS = 3_600_000;
const RECORDS_PER_WRITE = 200;
const MOST_REMEMBERED = 20;

/** All that decides a retry's records. The first one stored counts, so two callers at once make one retry. */
interface Intent {
  journal: string;
  snapshot: string;
  lastSeq: number;
  retryOf: string;
  /** It repeats what has succeeded, so its effects need keys of their own. */
  isRepeat: boolean;
}

function obstacleTo([failed, ...retries]: ExecutionRow[], { force }: RetryOptions): string | undefined {
  const { status, retrySuccessId } = failed!;
  if (status === 'success') return 'The execution succeeded, so there is nothing to retry';
  if (force) return undefined;
  if (!isFinal(status)) return `The execution is ${status}. Stop it first, or send {"force": true}`;
  if (retrySuccessId) return `The retry ${retrySuccessId} has succeeded. Send {"force": true} to run another`;
  const open = retries.find((each) => !isFinal(each.status) || each.status === 'success');
  return open && `The retry ${open.id} is ${open.status}. Send {"force": true} to run another`;
}

function originOfRetry(origin: Origin, source: string, { journal, snapshot, retryOf, isRepeat }: Intent): Origin {
  const earlier = new Set([source, origin.retryOf ?? source, ...(origin.earlier ?? [])]);
  return {
    ...origin,
    snapshot,
    mode: origin.isTest ? 'manual' : 'retry',
    retryOf,
    earlier: [...earlier].slice(0, MOST_REMEMBERED),
    firstTry: isRepeat ? undefined : (origin.firstTry ?? source),
    key: undefined,
    trace: traceBelow(origin.trace, source, acceptedAt(journal)),
  };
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

  /** Gives the new execution's id. Refuses a retry that would make effects twice, unless it is forced. */
  async start(failed: ExecutionRow, options: RetryOptions): Promise<string> {
    const tries = await this.#triesFrom(failed);
    const obstacle = obstacleTo(tries, options);
    if (obstacle) throw new ApiError(409, 'not_retryable', obstacle);
    // An earlier retry may have got further, and made effects on the way.
    const source = options.force ? failed : tries.at(-1)!;
    const intent = await this.#intend(source, {
      snapshot: await this.#snapshotFor(source, options),
      retryOf: failed.id,
      isRepeat: tries.some(({ status, retrySuccessId }) => status === 'success' || retrySuccessId),
    });
    const { journal, retryOf } = intent;
    await this.storage.remind(journal, Date.now() + LONGEST_COPY_MS);
    const [first, last] = await this.#copy(source.id, intent);
    await this.storage.copyBlobs(source.id, journal);
    const record = retryRecord(last, acceptedAt(journal));
    await this.storage.append(record);
    await this.storage.insert(newExecution(first, source.id, { seq: record.seq, retryOf }));
    for (const id of new Set([source.id, failed.id])) await this.storage.executions.patch(id, { retryId: journal });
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

  /** The execution, its latest retry, that one's, and so on. */
  async #triesFrom(failed: ExecutionRow): Promise<ExecutionRow[]> {
    const tries = [failed];
    for (const { retryId } of tries) {
      const next = retryId && (await this.storage.row(retryId));
      if (next) tries.push(next);
    }
    return tries;
  }

  async #snapshotFor(failed: ExecutionRow, { loadWorkflow, usePublished }: RetryOptions): Promise<string> {
    if (!loadWorkflow && !usePublished) return failed.snapshot;
    if (loadWorkflow && usePublished)
      throw new ApiError(400, 'invalid', 'Choose loadWorkflow or usePublished, not both');
    const { id, value } = await this.workflows.get(failed.workflowId);
    if (usePublished && value.activeVersionId === null)
      throw new ApiError(409, 'not_published', 'The workflow is not published');
    const workflow = usePublished ? await this.catalog.snapshot(value.live) : this.catalog.draftOf(id, value);
    if (failed.failedNode !== undefined && !workflow.graph.has(failed.failedNode)) {
      throw new ApiError(
        409,
        'node_gone',
        `The retry starts at "${failed.failedNode}", and that version has no such node`,
      );
    }
    return (await this.catalog.keep(workflow)).id;
  }

  async #intend(
    { id, workflowId, retryId = '' }: ExecutionRow,
    wanted: Omit<Intent, 'journal' | 'lastSeq'>,
  ): Promise<Intent> {
    const last = await this.storage.lastRecord(id);
    if (!last) throw notFound('execution', id);
    const expiresAt = Date.now() + LONGEST_COPY_MS / 2;
    // Its records are stored before its row, so nothing else would show that the id is another retry's.
    let journal = retryExecutionId(Date.now());
    while ((await this.storage.claim(`retry/${journal}`, id, expiresAt)) !== id) journal = retryExecutionId(Date.now());
    return this.storage.claim(
      `${workflowId}/retry/${id}/${retryId}`,
      { ...wanted, journal, lastSeq: last.seq },
      expiresAt,
    );
  }

  /** Gives the first and the last copy. The first belongs in the row, so it is not stored here. */
  async #copy(source: string, intent: Intent): Promise<[JournalRecord, JournalRecord]> {
    const { journal, lastSeq } = intent;
    let first: JournalRecord | undefined;
    let last: JournalRecord | undefined;
    const batch: JournalRecord[] = [];
    const flush = (): Promise<unknown> => Promise.all(batch.splice(0).map((copy) => this.storage.append(copy)));
    for await (const record of this.storage.scan(source)) {
      if (record.seq > lastSeq) break;
      last = copyForRetry(record, journal, originOfRetry(record.origin, source, intent));
      if (!first) first = last;
      else if (batch.push(last) === RECORDS_PER_WRITE) await flush();
    }
    await flush();
    if (!first || last?.seq !== lastSeq) throw notFound('execution', source);
    return [first, last];
  }
}
