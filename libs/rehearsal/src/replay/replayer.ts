import type { PreparedWorkflow } from '@millrace/catalog';
import {
  acceptedAt,
  type Change,
  type JournalRecord,
  type Replayed,
  type ReplayRequest,
  scopesOf,
} from '@millrace/journal';
import type { Services } from '@millrace/steps';
import { messageOf, Outage } from '@millrace/workflow';
import { rehearse } from '../rehearse.ts';
import type { Stage } from '../stage.ts';
import { Transcript } from '../transcript.ts';
import { changesBetween, type Play } from './changes.ts';
import { nameIn } from './recording.ts';
import { Understudy } from './understudy.ts';

/** After this long it answers with the executions that it has done. */
const SLICE_MS = 1000;
/** Characters of JSON. It is held in memory three times. */
const LARGEST_EXECUTION = 32 * 1024 * 1024;
const LONGEST_PLAY_SECONDS = 20;
/** A draft gets this many node runs more than ten times the execution's, which ends a loop that no longer does. */
const SPARE_RUNS = 1000;

/** Tells what a draft would have made of past executions. Of the real store it only reads, and it has no way out. */
export class Replayer {
  constructor(private readonly services: Pick<Services, 'config' | 'storage' | 'catalog' | 'sandbox'>) {}

  /** For the first of the executions, and as many more as there is time for. */
  async replay({ snapshot, executions }: ReplayRequest): Promise<Replayed[]> {
    const draft = await this.services.catalog.snapshot(snapshot);
    const endsAt = performance.now() + SLICE_MS;
    const replayed: Replayed[] = [];
    for (const executionId of executions) {
      const head = { executionId, startedAt: new Date(acceptedAt(executionId)).toISOString() };
      try {
        const changes = await this.#changesTo(executionId, draft);
        replayed.push({ ...head, outcome: changes.length > 0 ? 'changed' : 'same', changes });
      } catch (error) {
        if (error instanceof Outage) throw error;
        replayed.push({ ...head, outcome: 'skipped', reason: messageOf(error), changes: [] });
      }
      if (performance.now() > endsAt) break;
    }
    return replayed;
  }

  async #changesTo(id: string, draft: PreparedWorkflow): Promise<Change[]> {
    const { start, original } = await this.#read(id);
    const { workflowId, name } = draft.snapshot;
    if (!original.workflows.has(workflowId)) return [];
    const trigger = original.runs[0]!;
    const root = trigger.workflow.snapshot.workflowId === workflowId ? draft : trigger.workflow;
    const renamed = nameIn(root, trigger);
    if (renamed === undefined || root.graph.node(renamed).disabled) {
      return [
        { kind: 'path', workflow: name, node: null, message: `Its trigger "${trigger.node}" is gone or disabled` },
      ];
    }

    const stage = await this.#stageFor(id, original, workflowId);
    const play = async (workflow: PreparedWorkflow, node: string, first?: Play): Promise<Play> => {
      const { type, parameters, problems } = workflow.node(node);
      const answer = (problems.length === 0 && type?.webhook?.answer?.(parameters)) || start.request?.answer;
      const understudy = new Understudy(original, first?.understudy);
      const callee: Stage['workflow'] = (called) => (first && called === workflowId ? draft : stage.workflow(called));
      const transcript = await rehearse(
        { ...stage, director: understudy, workflow: callee },
        {
          workflow,
          trigger: node,
          mode: start.origin.mode,
          outputs: () => trigger.outputs,
          answer,
          executionId: id,
          wait: () => {},
        },
      );
      return { transcript, understudy };
    };
    const before = await play(trigger.workflow, trigger.node);
    if (before.transcript.end!.status !== original.end!.status || before.understudy.unanswered.length > 0) {
      throw new Error('The version that ran it does not come to the same end when it is played again');
    }
    return changesBetween(original, before, await play(root, renamed, before));
  }

  async #read(id: string): Promise<{ start: JournalRecord; original: Transcript }> {
    const { storage, catalog } = this.services;
    const original = new Transcript(catalog);
    const detached = (await storage.executions.detached(id)).map((row) => row.id);
    detached.sort((a, b) => a.split('.').length - b.split('.').length || a.localeCompare(b, 'en', { numeric: true }));
    let start: JournalRecord | undefined;
    let size = 0;
    for (const journal of [id, ...detached]) {
      for await (const record of storage.scan(journal)) {
        start ??= record;
        if ((size += record.size ?? 0) > LARGEST_EXECUTION) throw new Error('Its data is larger than 32 MiB');
        await original.add(record, storage.blobs(id));
      }
    }
    if (!start || !original.end) throw new Error('It has been deleted');
    return { start, original };
  }

  /** Other workflows are as the execution found them, so that only the draft makes a difference. */
  async #stageFor(id: string, original: Transcript, workflowId: string): Promise<Stage> {
    const { config, storage, catalog, sandbox } = this.services;
    const staticData = new Map(original.staticData);
    if (!staticData.has(workflowId)) staticData.set(workflowId, scopesOf(await storage.staticData.read(workflowId)));
    const maxNodeRuns = original.runs.length * 10 + SPARE_RUNS;
    return {
      config: {
        ...config,
        maxNodeRuns,
        maxDetachedJobs: maxNodeRuns,
        maxRunSeconds: LONGEST_PLAY_SECONDS,
        fileFolders: [],
      },
      nodeTypes: catalog.nodeTypes,
      sandbox,
      workflow: (called) => original.workflows.get(called) ?? catalog.live(called),
      variables: await catalog.variableValues(),
      credentials: catalog,
      staticData,
      blobs: storage.blobs(id),
    };
  }
}
