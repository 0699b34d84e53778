import { Catalog, pinsOf, type PreparedWorkflow } from '@millrace/catalog';
import { type Entry, memoryKey, type Script, type StandIn } from '@millrace/engine';
import {
  ENTRIES_PER_RECORD,
  entryRef,
  ExecutionIds,
  executionOf,
  firstRecord,
  type JournalRecord,
  type OpenRequest,
} from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import { newExecution, Storage } from '@millrace/storage';
import type { Item } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { Arrival } from '../../webhooks/arrival.ts';
import { ApiError } from '../api-error.ts';
import { readHistory } from '../executions/history.ts';
import { Jobs } from '../executions/jobs.ts';
import { requireUnarchived, Workflows } from '../workflows/workflows.ts';
import { type EarlierJob, standInsFrom } from './reuse.ts';
import type { RunBody } from './schemas.ts';

export type Wishes = Pick<RunBody, 'trigger' | 'destination' | 'pass' | 'reuse' | 'skip'>;

export interface Draft {
  workflow: PreparedWorkflow;
  pins: Map<string, Item[]>;
}

/** What the trigger gives, and the request that brought it. */
export interface TestEvent {
  outputs: Item[][];
  request?: OpenRequest;
}

/** With no trigger, a step begins at the nodes before it that nothing leads to. */
function startsOf({ graph }: PreparedWorkflow, { trigger, destination }: Wishes): string[] {
  if (trigger !== undefined) return [trigger];
  const roots = [...graph.upstream(destination!).keys()].filter((name) => graph.incoming(name).length === 0);
  return roots.length > 0 ? roots : [destination!];
}

/** Stores executions of a draft. Their first record holds a script, and all that stands in for nodes. */
@Injectable()
export class ManualRuns {
  readonly #ids = new ExecutionIds();

  constructor(
    private readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly bus: Bus,
    private readonly workflows: Workflows,
    private readonly jobs: Jobs,
  ) {}

  async draft(id: string): Promise<Draft> {
    const { value } = await this.workflows.get(id);
    requireUnarchived(value);
    return { workflow: this.catalog.draftOf(id, value), pins: pinsOf(value) };
  }

  newArrival(): Arrival {
    return new Arrival(this.storage, this.#ids);
  }

  /** The caller tells the orchestrators. */
  async store(draft: Draft, wishes: Wishes, event: TestEvent | undefined, arrival: Arrival): Promise<JournalRecord> {
    const {
      id: snapshot,
      snapshot: { workflowId },
    } = await this.catalog.keep(draft.workflow);
    const entries = await this.#entries(draft, wishes, event, arrival);
    const origin = { workflowId, snapshot, mode: 'manual', isTest: true } as const;
    let record = await firstRecord(
      { journal: arrival.id, at: Date.now(), origin, request: event?.request },
      entries,
      arrival,
    );
    while (!(await this.storage.insert(newExecution(record, this.bus.address))))
      record = await arrival.under(this.#ids.next(Date.now()), record);
    return record;
  }

  async #entries(
    { workflow, pins }: Draft,
    wishes: Wishes,
    event: TestEvent | undefined,
    arrival: Arrival,
  ): Promise<Entry[]> {
    const { trigger, destination, pass, skip } = wishes;
    const given = new Map<string, StandIn | StandIn[]>(await this.#reused(workflow, wishes, arrival));
    for (const [node, items] of pins)
      if (workflow.graph.has(node)) given.set(node, { kind: 'standIn', source: 'pin', outputs: [items] });
    if (event) given.set(trigger!, { kind: 'standIn', source: 'event', outputs: event.outputs });

    const script: Script = {
      kind: 'script',
      starts: startsOf(workflow, wishes),
      destination: destination === undefined ? undefined : { node: destination, index: pass },
      skip: skip.filter((node) => !given.has(node)),
      standIns: {},
    };
    const entries: Entry[] = [script];
    const add = (standIn: StandIn): number => entryRef(0, entries.push(standIn) - 1);
    for (const [node, each] of given)
      script.standIns[memoryKey(node)] = Array.isArray(each) ? each.map(add) : add(each);
    if (entries.length > ENTRIES_PER_RECORD)
      throw new ApiError(413, 'too_large', `A manual run can reuse up to ${ENTRIES_PER_RECORD} node runs`);
    return entries;
  }

  async #reused(draft: PreparedWorkflow, { reuse }: Wishes, arrival: Arrival): Promise<[string, StandIn[]][]> {
    const reused: [string, StandIn[]][] = [];
    for (const [jobId, pairs] of Map.groupBy(Object.entries(reuse), ([, job]) => job)) {
      const earlier = await this.#earlierJob(jobId, draft);
      const found = pairs
        .filter(([node]) => draft.graph.has(node))
        .map(([node]): [string, StandIn[]] => [node, standInsFrom(earlier, draft, node)]);
      const outputs = found.flatMap(([, standIns]) => standIns.flatMap((each) => each.outputs));
      if (outputs.some((items) => items.some(({ binary }) => binary))) await arrival.copyFilesOf(executionOf(jobId));
      reused.push(...found.filter(([, standIns]) => standIns.length > 0));
    }
    return reused;
  }

  async #earlierJob(jobId: string, draft: PreparedWorkflow): Promise<EarlierJob> {
    const { journal, job, workflow } = await this.jobs.find(jobId);
    if (workflow.snapshot.workflowId !== draft.snapshot.workflowId)
      throw new ApiError(400, 'invalid', `The job ${jobId} is of another workflow, so nothing of it can be reused`);
    const { runs } = await readHistory(this.storage, journal, true);
    return { workflow, runs: new Map(runs.entries().filter(([, run]) => run.job === job)) };
  }
}
