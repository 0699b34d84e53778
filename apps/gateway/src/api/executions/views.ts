import { Catalog } from '@millrace/catalog';
import { acceptedAt, isFinal, jobId, type JobStart, type Status } from '@millrace/journal';
import { type ExecutionRow, Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { Executions } from './executions.ts';
import { type History, readHistory } from './history.ts';
import { type ResultData, RunData } from './run-data.ts';

/** What n8n shows for a wait without a limit. */
const NEVER = Date.UTC(3000, 0);

const iso = (time: number | undefined): string | null => (time === undefined ? null : new Date(time).toISOString());

export interface JobView {
  id: string;
  workflowId: string;
  workflowName: string;
  workflowVersionId: string;
  status: Status;
  startedAt: string | null;
  stoppedAt: string | null;
  /** The node run that called it. */
  caller?: { node: string; run: number };
  detached?: true;
  data?: { resultData: ResultData };
  jobs: JobView[];
}

export interface ExecutionView extends Record<string, unknown> {
  id: string;
  jsonSizeBytes?: number;
}

export function summaryOf(row: ExecutionRow): ExecutionView {
  const {
    id,
    workflowId,
    status,
    mode,
    failedNode = null,
    parentId = null,
    retryOf = null,
    retrySuccessId = null,
  } = row;
  return {
    id,
    workflowId,
    status,
    mode,
    finished: status === 'success',
    startedAt: iso(acceptedAt(id)),
    stoppedAt: iso(row.stoppedAt),
    waitTill: status === 'waiting' ? iso(row.waitTill ?? NEVER) : null,
    retryOf,
    retrySuccessId,
    failedNode,
    cause: row.failure ?? null,
    parentId,
  };
}

/** Shows one execution with its tree of jobs. */
@Injectable()
export class ExecutionViews {
  constructor(
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly executions: Executions,
  ) {}

  async of(row: ExecutionRow, includeData: boolean): Promise<ExecutionView> {
    const { root, history } = await this.#tree(row, acceptedAt(row.id), includeData);
    const {
      workflowId: id,
      versionId,
      name,
      nodes,
      connections,
      settings,
    } = (await this.catalog.snapshot(row.snapshot)).snapshot;
    const { data, ...job } = root;
    return {
      ...summaryOf(row),
      createdAt: root.startedAt,
      workflowVersionId: versionId,
      jsonSizeBytes: history.size,
      jobs: [job],
      ...(includeData && {
        data,
        customData: history.customData,
        workflowData: { id, name, nodes, connections, settings },
      }),
    };
  }

  async #tree(
    row: ExecutionRow,
    startedAt: number,
    includeData: boolean,
    spent = { size: 0 },
  ): Promise<{ root: JobView; history: History }> {
    const history = await readHistory(this.storage, row.id, includeData, spent);
    const runData = new RunData(row.id, history);
    const view = async (job: number, snapshot: string, at: number): Promise<JobView> => {
      const workflow = await this.catalog.snapshot(snapshot);
      const end = history.ends.get(job);
      return {
        id: jobId(row.id, job),
        workflowId: workflow.snapshot.workflowId,
        workflowName: workflow.snapshot.name,
        workflowVersionId: workflow.snapshot.versionId,
        // A job that has not ended shares the fate of its journal.
        status: end?.status ?? row.status,
        startedAt: iso(at),
        stoppedAt: iso(end?.at ?? (isFinal(row.status) ? row.stoppedAt : undefined)),
        data: includeData ? { resultData: runData.of(job, workflow) } : undefined,
        jobs: [],
      };
    };

    const root = await view(0, row.snapshot, startedAt);
    const called = await Promise.all(
      history.starts.map((start) =>
        start.detached ? this.#detached(row, start, includeData, spent) : view(start.job, start.snapshot, start.at),
      ),
    );
    const jobs = new Map([[0, root]]);
    for (const [index, { job, caller, detached }] of history.starts.entries()) {
      if (!called[index]) continue;
      const shown = { ...called[index], caller: { node: caller.node, run: caller.run }, detached };
      jobs.set(job, shown);
      jobs.get(caller.job)!.jobs.push(shown);
    }
    return { root, history };
  }

  /** None while its row is being made, or when the execution that a retry repeats has it. */
  async #detached(
    caller: ExecutionRow,
    { job, at }: JobStart,
    includeData: boolean,
    spent: { size: number },
  ): Promise<JobView | undefined> {
    const row = await this.storage.row(jobId(caller.id, job));
    return row && (await this.#tree(await this.executions.current(row), at, includeData, spent)).root;
  }
}
