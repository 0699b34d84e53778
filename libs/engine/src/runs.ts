import { type EntryRef, type Item, type JsonObject, whenLoaded } from '@millrace/workflow';
import { type Attempt, type Job, memoryKey, type Task } from './cursor.ts';
import { type Entries, type Failure, itemsOf, type NodeRun } from './entries.ts';
import { deliver } from './order.ts';
import type { Plan } from './plan.ts';

/** The items on each input of a task. May throw `NotLoaded`. */
export function inputsOf(entries: Entries, { sources }: Task): Item[][] {
  return sources.length === 0 ? [[{ json: {} }]] : sources.map((source) => (source ? itemsOf(entries, source) : []));
}

/** The legacy order does not let a node work without items on its first input. */
export function lacksFirstInput(plan: Plan, inputs: Item[][]): boolean {
  return plan.isLegacy && inputs[0]!.length === 0;
}

/** A task is dropped when it lacks that input, unless a setting gives its node an output anyway. */
export function canRun(plan: Plan, { node }: Task, inputs: Item[][]): boolean {
  if (!lacksFirstInput(plan, inputs)) return true;
  const { disabled, alwaysOutputData } = plan.graph.node(node);
  return Boolean(disabled || alwaysOutputData) && inputs.some((items) => items.length > 0);
}

export function runIndexOf(job: Job, node: string): number {
  return job.nodes[memoryKey(node)]?.runs ?? 0;
}

export function describeRun(job: Job, attempt: Attempt, now: number, outputs: Item[][], error?: Failure): NodeRun {
  const { node, sources, startedAt = now, warnings, logs, linksGuessed, givenBy } = attempt;
  const memory = job.nodes[memoryKey(node)];
  return {
    kind: 'run',
    job: job.id,
    node,
    index: memory?.runs ?? 0,
    before: job.lastRun,
    previous: memory?.run,
    startedAt,
    ms: now - startedAt,
    sources,
    outputs,
    error,
    warnings,
    logs,
    linksGuessed,
    givenBy,
  };
}

/** Moves a job past a successful run that stands in the journal at `ref`. */
export function advance(job: Job, plan: Plan, entries: Entries, ref: EntryRef, run: NodeRun, state?: JsonObject): void {
  const key = memoryKey(run.node);
  if (state || plan.remembers(run.node)) {
    job.nodes[key] = { run: ref, runs: run.index + 1, state: state ?? job.nodes[key]?.state };
  }
  job.lastRun = ref;
  job.current = undefined;
  deliver(job, plan, entries, ref, run);
}

/** Where a node's run of that index stands, by default its latest. May throw `NotLoaded`. */
export function findRunRef(job: Job, plan: Plan, entries: Entries, node: string, index = -1): EntryRef | undefined {
  let ref = job.nodes[memoryKey(node)]?.run ?? (plan.remembers(node) ? undefined : job.lastRun);
  while (ref !== undefined) {
    const run = entries.get('run', ref);
    if (run.node !== node) ref = run.before;
    else if (index === -1 || run.index === index) return ref;
    else ref = run.index > index ? run.previous : undefined;
  }
  return undefined;
}

export function findRun(job: Job, plan: Plan, entries: Entries, node: string, index = -1): NodeRun | undefined {
  const ref = findRunRef(job, plan, entries, node, index);
  return ref === undefined ? undefined : entries.get('run', ref);
}

/** Has a job remember the latest run of each node that is `wanted`. */
export function recallRuns(job: Job, entries: Entries, wanted: (node: string) => boolean): Promise<void> {
  let ref = job.lastRun;
  return whenLoaded(() => {
    while (ref !== undefined) {
      const { node, index, before } = entries.get('run', ref);
      if (wanted(node)) job.nodes[memoryKey(node)] ??= { run: ref, runs: index + 1 };
      ref = before;
    }
  });
}
