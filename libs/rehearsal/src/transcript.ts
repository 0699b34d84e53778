import type { Catalog, PreparedWorkflow } from '@millrace/catalog';
import type { NodeRun, StaticData } from '@millrace/engine';
import {
  decodeReply,
  type End,
  entryRef,
  type JobEvent,
  type JournalRecord,
  openBody,
  unseal,
} from '@millrace/journal';
import type { Blobs } from '@millrace/node-kit';
import type { EntryRef, Item, JsonObject } from '@millrace/workflow';
import { describeReply } from './calls.ts';

export interface Run extends NodeRun {
  workflow: PreparedWorkflow;
  /** 0 in the execution's own job. */
  depth: number;
  inputs: Item[][];
}

/** What an execution has done, read from its records: its own journal first, then each detached job's. */
export class Transcript {
  readonly runs: Run[] = [];
  /** The version of each workflow that it has run. */
  readonly workflows = new Map<string, PreparedWorkflow>();
  /** Each workflow's static data, as it was first read. */
  readonly staticData = new Map<string, Record<string, JsonObject>>();
  /** The answer to its trigger's request, with the body as data. */
  response: JsonObject | undefined;
  end: End | undefined;
  /** The ends of detached jobs that did not succeed. */
  readonly detachedFailures: End[] = [];
  #journals = 0;
  #jobs = new Map<number, Pick<Run, 'workflow' | 'depth'>>();
  #byRef = new Map<EntryRef, NodeRun>();
  #staticData: StaticData | undefined;

  constructor(private readonly catalog: Pick<Catalog, 'snapshot'>) {}

  /** The last node run of the execution's own job. */
  get last(): Run | undefined {
    return this.runs.findLast(({ depth }) => depth === 0);
  }

  /** What that gave, on the first output that has items. */
  get output(): JsonObject[] {
    return (this.last?.outputs.find((items) => items.length > 0) ?? []).map(({ json }) => json);
  }

  /** Gives the record's node runs. */
  async add(record: JournalRecord, blobs: Blobs): Promise<Run[]> {
    const { seq, origin, jobs, reply, next } = record;
    if (seq === 0) {
      this.#jobs = new Map();
      this.#byRef = new Map();
      await this.#start(0, origin.snapshot, Math.min(this.#journals++, 1));
    }
    for (const event of jobs ? (JSON.parse(await unseal(jobs, blobs)) as JobEvent[]) : []) {
      if (event.kind === 'start')
        await this.#start(event.job, event.snapshot, this.#jobs.get(event.caller.job)!.depth + 1);
    }
    if (reply?.seq === 0) this.response = describeReply(decodeReply(await unseal(reply.content, blobs)));
    if (next.kind === 'end' && this.#journals === 1) this.end = next;
    else if (next.kind === 'end' && next.status !== 'success') this.detachedFailures.push(next);

    const before = this.runs.length;
    for (const [index, entry] of (await openBody(record, blobs)).entries.entries()) {
      if (entry.kind === 'staticData') this.#staticData ??= entry;
      if (entry.kind === 'run') this.#addRun(entryRef(seq, index), entry);
    }
    return this.runs.slice(before);
  }

  async #start(job: number, snapshot: string, depth: number): Promise<void> {
    const workflow = await this.catalog.snapshot(snapshot);
    this.#jobs.set(job, { workflow, depth });
    if (!this.workflows.has(workflow.snapshot.workflowId)) this.workflows.set(workflow.snapshot.workflowId, workflow);
  }

  #addRun(ref: EntryRef, run: NodeRun): void {
    const job = this.#jobs.get(run.job)!;
    const inputs = run.sources.map((source) => (source && this.#byRef.get(source.run)?.outputs[source.output]) ?? []);
    this.#byRef.set(ref, run);
    this.runs.push({ ...run, ...job, inputs });
    // Static data is entered just before the run that has asked for it.
    const { workflowId } = job.workflow.snapshot;
    if (this.#staticData && !this.staticData.has(workflowId)) this.staticData.set(workflowId, this.#staticData.scopes);
    this.#staticData = undefined;
  }
}
