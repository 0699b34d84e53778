import { consequencesOf, isFinal } from '@millrace/journal';
import { type ExecutionFilter, type ExecutionRow, Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { ApiError, notFound } from '../api-error.ts';

const PAGE = 250;

/** Finds executions. */
@Injectable()
export class Executions {
  constructor(private readonly storage: Storage) {}

  async get(id: string): Promise<ExecutionRow> {
    const stored = await this.storage.row(id);
    const row = stored && (await this.current(stored));
    if (!row || row.unlisted) throw notFound('execution', id);
    return row;
  }

  /** A row is written last, so whoever has had a webhook's answer can be ahead of it. The journal never is behind. */
  async current(row: ExecutionRow): Promise<ExecutionRow> {
    const last = isFinal(row.status) ? undefined : await this.storage.lastRecord(row.id);
    if (!last || last.seq <= row.seq) return row;
    const update = consequencesOf(last).status;
    const { status = 'running', waitTill, stoppedAt, failedNode, failure, unlisted = row.unlisted } = update ?? {};
    return { ...row, status, waitTill, stoppedAt, failedNode, failure, unlisted };
  }

  /** The journals of an execution that have not ended: its own, and those of its detached jobs. */
  async unfinishedJournals(row: ExecutionRow): Promise<string[]> {
    const detached = await Promise.all(
      (await this.storage.executions.detached(row.id)).map((each) => this.current(each)),
    );
    return [row, ...detached].filter(({ status }) => !isFinal(status)).map(({ id }) => id);
  }

  /** Newest first. Executions that arrive meanwhile are not among them. */
  async *pages(filter: ExecutionFilter): AsyncGenerator<ExecutionRow[]> {
    for (let { belowId } = filter; ;) {
      const rows = await this.storage.executions.list({ ...filter, belowId }, PAGE);
      if (rows.length > 0) yield rows;
      if (rows.length < PAGE) return;
      belowId = rows.at(-1)!.id;
    }
  }

  /** Only one that is finished or suspended, and has no detached job that goes on. */
  async remove(row: ExecutionRow): Promise<void> {
    const unfinished = await this.unfinishedJournals(row);
    if (unfinished.length > (row.status === 'waiting' ? 1 : 0))
      throw new ApiError(400, 'running', 'The execution is running. Stop it first');
    await this.storage.remove(row);
  }
}
