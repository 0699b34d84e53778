import type { Connections, EntryRef, Item, WorkflowNode } from '@millrace/workflow';
import { beginAttempt, type Job, newJob } from './cursor.ts';
import type { Entries, Entry, EntryOf, NodeRun } from './entries.ts';
import { takeTask } from './order.ts';
import { Plan } from './plan.ts';
import { advance, canRun, describeRun, inputsOf } from './runs.ts';

export class EntriesInMemory implements Entries {
  readonly all: Entry[] = [];

  get<K extends Entry['kind']>(_kind: K, ref: EntryRef): EntryOf<K> {
    return this.all[ref] as EntryOf<K>;
  }

  add(entry: Entry): EntryRef {
    return this.all.push(entry) - 1;
  }
}

export function nodeWith(settings: Partial<WorkflowNode> = {}): WorkflowNode {
  return { name: 'Node', type: 'test', typeVersion: 1, position: [0, 0], parameters: {}, ...settings };
}

export function itemsFor(...values: number[]): Item[] {
  return values.map((n, pairedItem) => ({ json: { n }, pairedItem }));
}

export interface Setup {
  /** What a node gives. By default all its input items, on output 0. */
  nodes?: Record<string, (inputs: Item[][], runIndex: number) => Item[][]>;
  /** Names from the top of the canvas down. The others share one position above these. */
  rows?: string[];
  executionOrder?: string;
  requiredInputs?: Record<string, number[]>;
}

/** `A>B>C, If.1>Merge:1` connects A to B to C, and output 1 of If to input 1 of Merge. */
function planOf(ways: string, { rows = [], executionOrder = 'v1' }: Setup): Plan {
  const connections: Connections = {};
  for (const way of ways.split(', ')) {
    const stops = way.split('>').map((stop) => /^(\w+)(?::(\d))?(?:\.(\d))?$/.exec(stop)!);
    for (const [at, [, to, input = 0]] of stops.slice(1).entries()) {
      const [, from, , output = 0] = stops[at]!;
      const outputs = (connections[from!] ??= { main: [[], []] }).main!;
      outputs[Number(output)]!.push({ node: to!, type: 'main', index: Number(input) });
    }
  }
  const nodes = [...new Set(ways.match(/[A-Z]\w*/g))].map((name) =>
    nodeWith({ name, position: [0, rows.indexOf(name)] }),
  );
  return new Plan({ nodes, connections, settings: { executionOrder } });
}

export interface Finished {
  plan: Plan;
  entries: EntriesInMemory;
  job: Job;
  runs: NodeRun[];
  /** The names of the runs after the first, separated by spaces. */
  order: string;
  /** The most characters that the job took as JSON. */
  largestJob: number;
}

/** Runs a job from the node `Start`, which gives the items 1 and 2. */
export function runJob(ways: string, setup: Setup = {}): Finished {
  const plan = planOf(ways, setup);
  const entries = new EntriesInMemory();
  const job = newJob(0, 'snapshot', 'Start');
  const behaviours: Setup['nodes'] = { Start: () => [itemsFor(1, 2)], ...setup.nodes };
  const passOn = (inputs: Item[][]): Item[][] => [
    inputs.flatMap((items, input) => items.map(({ json }, item) => ({ json, pairedItem: { item, input } }))),
  ];
  const runs: NodeRun[] = [];
  let largestJob = 0;
  job.due.push({ node: 'Start', sources: [] });
  for (let task; (task = takeTask(job, plan, entries, (node) => setup.requiredInputs?.[node]));) {
    const inputs = inputsOf(entries, task);
    if (!canRun(plan, task, inputs)) continue;
    const run = describeRun(job, beginAttempt(task), 0, []);
    run.outputs = (behaviours[task.node] ?? passOn)(inputs, run.index);
    advance(job, plan, entries, entries.add(run), run);
    runs.push(run);
    largestJob = Math.max(largestJob, JSON.stringify(job).length);
  }
  const names = runs.slice(1).map(({ node }) => node);
  return { plan, entries, job, runs, order: names.join(' '), largestJob };
}

/** A node that sends the number of its run on output 0 for so many turns, and then its input on output 1. */
export function turns(count: number): NonNullable<Setup['nodes']>[string] {
  return (_inputs, runIndex) => (runIndex < count ? [itemsFor(runIndex)] : [[], itemsFor(runIndex)]);
}
