import { type Delivery, type EntryRef, type Item, whenLoaded } from '@millrace/workflow';
import { type Job, memoryKey, type Task } from './cursor.ts';
import type { Entries, NodeRun } from './entries.ts';
import { missingInput, type RequiredInputs } from './joins.ts';
import type { Plan } from './plan.ts';

// Ways to lose or mix up items that working workflows depend on. Each function gives the warning for one, or nothing.
// A node that keeps state is a loop, whose state says `noItemsLeft` and `done`.

/** For a task of which `lacksFirstInput` holds. */
export function droppedInputs({ node }: Task, inputs: Item[][]): string | undefined {
  if (inputs.every((items) => items.length === 0)) return undefined;
  return `"${node}" dropped its other inputs: in the legacy execution order it needs items on input 1`;
}

/** For a job that has nothing left to run. */
export function stuckJoins(job: Job, requiredInputs: RequiredInputs): string[] {
  return job.joins.map((join) => {
    const input = missingInput(join, requiredInputs);
    const cause = input === undefined ? 'a node before it still waits for an input' : `input ${input + 1} got nothing`;
    return `"${join.node}" did not run, because ${cause}. The items that it had were dropped`;
  });
}

/** For a job that has nothing left to run. May throw `NotLoaded`. */
export function unfinishedLoops(job: Job, { graph }: Plan, entries: Entries): string[] {
  const warnings: string[] = [];
  for (const { run, state } of Object.values(job.nodes)) {
    if (state?.done !== false) continue;
    const { node, outputs } = entries.get('run', run);
    const ended = `The loop "${node}" ended because its last turn sent nothing back`;
    if (!state.noItemsLeft) warnings.push(`${ended}. The rest of its items were not processed`);
    else if (graph.outgoing(node).some(({ output }) => outputs[output]?.length === 0)) {
      warnings.push(`${ended}. The nodes on its done output did not run`);
    }
  }
  return warnings;
}

/** For a run with several inputs. May throw `NotLoaded`. */
export function mixedTurns(job: Job, entries: Entries, { sources }: Task): string | undefined {
  const deliveries = sources.filter((source) => source !== null);
  const oldest = Math.min(...deliveries.map(({ run }) => run));
  if (!Object.values(job.nodes).some(({ run, state }) => state && run > oldest)) return undefined;
  const turns = deliveries.flatMap((delivery) => turnOf(job, entries, delivery) ?? []);
  const mixed = turns.find(({ node, index }) => turns.some((other) => other.node === node && other.index !== index));
  return mixed && `The inputs come from different turns of the loop "${mixed.node}": they pair in order of arrival`;
}

/** The nearest run of a loop that a delivery comes from. */
function turnOf(job: Job, entries: Entries, delivery: Delivery): NodeRun | undefined {
  const passed = new Set<string>();
  for (let ref: EntryRef | undefined = delivery.run; ref !== undefined;) {
    const run: NodeRun = entries.get('run', ref);
    if (job.nodes[memoryKey(run.node)]?.state) return run;
    if (passed.has(run.node)) break;
    passed.add(run.node);
    ref = run.sources.find((source) => source !== null)?.run;
  }
  return undefined;
}

/** For a finished job that returns only the last run of its last node. */
export async function unreturnedRuns(job: Job, entries: Entries): Promise<string | undefined> {
  const last = await whenLoaded(() => entries.get('run', job.lastRun!));
  // A loop's last run carries all that its turns gave.
  if (last.previous === undefined || job.nodes[memoryKey(last.node)]?.state) return undefined;
  let ref: EntryRef | undefined = last.previous;
  await whenLoaded(() => {
    while (ref !== undefined) {
      const { outputs, previous } = entries.get('run', ref);
      if (outputs[0]?.length) return;
      ref = previous;
    }
  });
  if (ref === undefined) return undefined;
  return `The sub-workflow's last node, "${last.node}", ran ${last.index + 1} times, and only its last run is returned. Set its trigger to return all runs`;
}
