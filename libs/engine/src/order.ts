import type { EntryRef } from '@millrace/workflow';
import type { Job, Task } from './cursor.ts';
import type { Entries, NodeRun } from './entries.ts';
import { readyJoins, receive, type RequiredInputs, takeIncomplete } from './joins.ts';
import { deliverInTurn } from './legacy-order.ts';
import type { Plan } from './plan.ts';

/** A branch below a loop's way back leaves one task for each turn, so the bottom of the stack moves to the journal. */
const DUE_PAGE = 32;

/** Makes due what a run's outputs lead to. A branch runs to its end before the one below it starts. */
export function deliver(job: Job, plan: Plan, entries: Entries, ref: EntryRef, run: NodeRun): void {
  if (plan.isLegacy) return deliverInTurn(job, plan.graph, entries, ref, run);
  for (const edge of plan.lastFirst(run.node)) {
    if (!run.outputs[edge.output]?.length) continue;
    const task = receive(job, plan.graph, entries, edge, { run: ref, output: edge.output });
    if (task) job.due.push(task);
  }
  if (job.due.length > 2 * DUE_PAGE) {
    job.dueBelow = entries.add({ kind: 'due', tasks: job.due.splice(0, DUE_PAGE), below: job.dueBelow });
  }
}

/** Takes the next task; none means that the job is done. May throw `NotLoaded`, and can then be called again. */
export function takeTask(job: Job, plan: Plan, entries: Entries, requiredInputs: RequiredInputs): Task | undefined {
  readyJoins(job, plan.graph, entries);
  if (job.due.length === 0 && job.dueBelow !== undefined) {
    const page = entries.get('due', job.dueBelow);
    job.due = [...page.tasks];
    job.dueBelow = page.below;
  }
  if (plan.isLegacy) return job.due.shift() ?? takeIncomplete(job, plan.graph, () => undefined);
  return job.due.pop() ?? takeIncomplete(job, plan.graph, requiredInputs);
}
