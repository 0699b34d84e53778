import type { PreparedWorkflow } from '@millrace/catalog';
import {
  type Extras,
  executionIdAt,
  jobId,
  type JournalRecord,
  type Mode,
  startRecord,
  timerRecord,
  unseal,
  type Waitpoint,
} from '@millrace/journal';
import { type Answer, type Files, filesIn } from '@millrace/node-kit';
import { StepRunner } from '@millrace/steps';
import { newExecution } from '@millrace/storage';
import type { Item } from '@millrace/workflow';
import { describeReply } from './calls.ts';
import { servicesOn, type Stage } from './stage.ts';
import { type Run, Transcript } from './transcript.ts';

/** How a rehearsal begins, and who keeps its time. */
export interface Cue {
  workflow: PreparedWorkflow;
  trigger: string;
  mode: Mode;
  /** The trigger's. */
  outputs(files: Files): Promise<Item[][]> | Item[][];
  answer?: Answer;
  /** Default: a new one. */
  executionId?: string;
  /** The execution goes on when this returns. */
  wait(waitpoint: Waitpoint): Promise<void> | void;
  onRun?(run: Run): void;
}

const STEP_OPTIONS = { careful: false, beforeEffect: async (): Promise<void> => {} };

/**
 * Runs one execution to its end in this process, by the steps that a worker takes. It does an orchestrator's part
 * itself: it commits each record, saves static data, and runs detached jobs, after the job that started them.
 */
export async function rehearse(stage: Stage, cue: Cue): Promise<Transcript> {
  const services = await servicesOn(stage);
  const { storage, catalog } = services;
  try {
    const { trigger, mode, answer, executionId: journal = executionIdAt(Date.now(), 0) } = cue;
    const workflow = await catalog.keep(cue.workflow);
    const blobs = storage.blobs(journal);
    const origin = { workflowId: workflow.snapshot.workflowId, snapshot: workflow.id, mode };
    const request = answer && answer.by !== 'gateway' ? { gateway: '', seq: 0, answer } : undefined;
    const outputs = await cue.outputs(filesIn(blobs));
    const starts = [await startRecord({ journal, at: Date.now(), origin, trigger, outputs, request }, blobs)];
    const runner = new StepRunner(services);
    const transcript = new Transcript(catalog);
    if (answer?.by === 'gateway') transcript.response = describeReply(answer.reply);

    const follow = async (record: JournalRecord): Promise<void> => {
      await (record.seq === 0 ? storage.insert(newExecution(record, journal)) : storage.append(record));
      for (const run of await transcript.add(record, blobs)) cue.onRun?.(run);
      if (!record.extras) return;
      const { staticData = [], detached = [] } = JSON.parse(await unseal(record.extras, blobs)) as Extras;
      await storage.staticData.save(staticData);
      for (const { job, workflowId, snapshot, trigger, items } of detached) {
        const start = { journal: jobId(record.journal, job), at: record.at, trigger, outputs: [items] };
        starts.push(await startRecord({ ...start, origin: { workflowId, snapshot, mode: 'integrated' } }, blobs));
      }
    };

    for (let record of starts) {
      for (await follow(record); record.next.kind !== 'end'; await follow(record)) {
        if (record.next.kind === 'wait') {
          await cue.wait(record.next);
          record = timerRecord(record, Date.now());
        } else {
          const result = await runner.run(record, STEP_OPTIONS);
          result.remember();
          record = result.record;
        }
      }
    }
    return transcript;
  } finally {
    await storage.close();
  }
}
