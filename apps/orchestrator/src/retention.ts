import type { Loop } from '@millrace/concurrency';
import { CONFIG, type Config } from '@millrace/config';
import { executionIdAt, executionOf, FAILED_STATUSES, OPEN_STATUSES } from '@millrace/journal';
import { type ExecutionFilter, Storage } from '@millrace/storage';
import { Log } from '@millrace/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { Duties } from './duties.ts';

const INTERVAL_MS = 60_000;
const DAY_MS = 24 * 3_600_000;
const PAGE = 200;
/** A pass that has more to do rests this many times as long as its last page took, which leaves the store to traffic. */
const REST_FACTOR = 4;

/** Removes finished executions by age and count, and keys and audit entries that have expired. */
@Injectable()
export class Retention {
  readonly #loop: Loop;
  #work: AsyncGenerator<void> | undefined;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly storage: Storage,
    duties: Duties,
    log: Log,
  ) {
    const { retentionDays, retentionFailedDays, retentionCount } = config;
    const limit = retentionCount ? `up to ${retentionCount} of them` : 'with no limit on their number';
    log.info(
      `Executions are kept for ${retentionDays} days, ${limit}; unresolved failures for ${retentionFailedDays} days`,
    );
    this.#loop = duties.every(INTERVAL_MS, 'Retention', () => this.#doPage());
  }

  async #doPage(): Promise<void> {
    const began = Date.now();
    const { done } = await (this.#work ??= this.#pages()).next();
    if (done) this.#work = undefined;
    else this.#loop.runBy(Date.now() + (Date.now() - began) * REST_FACTOR);
  }

  async *#pages(): AsyncGenerator<void> {
    while ((await this.storage.keys.expire(Date.now(), PAGE)) === PAGE) yield;
    while ((await this.#removeAuditPage()) === PAGE) yield;
    for (const filter of await this.#expired()) {
      for (let { belowId } = filter; belowId !== undefined; yield)
        belowId = await this.#removePage({ ...filter, belowId });
    }
  }

  /** An entry's id begins with its time. */
  async #removeAuditPage(): Promise<number> {
    const after = String(Math.floor(Date.now() - this.config.retentionAuditDays * DAY_MS)).padStart(13, '0');
    const entries = await this.storage.documents.list('audit', { after, descending: true, limit: PAGE });
    for (const { id } of entries) await this.storage.documents.remove('audit', id);
    return entries.length;
  }

  /** A failure is resolved when a retry has succeeded. Until then only its age removes it. */
  async #expired(): Promise<ExecutionFilter[]> {
    const { retentionDays, retentionFailedDays, retentionCount } = this.config;
    const olderThan = (days: number): ExecutionFilter => {
      const stoppedBefore = Math.max(Math.floor(Date.now() - days * DAY_MS), 1);
      return { stoppedBefore, belowId: executionIdAt(stoppedBefore, 0) };
    };
    const [oldestKept] = retentionCount
      ? await this.storage.executions.list({ statuses: ['success'] }, 1, retentionCount - 1)
      : [];
    const limits = [olderThan(retentionDays), ...(oldestKept ? [{ belowId: oldestKept.id }] : [])];
    const statuses = [...FAILED_STATUSES];
    return [
      ...limits.flatMap((limit): ExecutionFilter[] => [
        { ...limit, statuses: ['success'] },
        { ...limit, statuses, isMended: true },
      ]),
      { ...olderThan(retentionFailedDays), statuses },
    ];
  }

  /** Gives the id below which there may be more. */
  async #removePage(filter: ExecutionFilter): Promise<string | undefined> {
    const rows = await this.storage.executions.list(filter, PAGE);
    const fromId = rows.at(-1)?.id;
    if (fromId === undefined) return undefined;
    const openJobs = { unlisted: true as const, statuses: [...OPEN_STATUSES], fromId, belowId: filter.belowId };
    const busy = new Set(
      (await this.storage.executions.list(openJobs, Number.MAX_SAFE_INTEGER)).map(({ id }) => executionOf(id)),
    );
    await Promise.all(rows.filter(({ id }) => !busy.has(id)).map((row) => this.storage.remove(row)));
    return rows.length === PAGE ? fromId : undefined;
  }
}
