import { type Item, type Link, linksOf, relink } from '@millrace/workflow';
import { type Job, memoryKey } from './cursor.ts';
import type { Entries, NodeRun, Script, StandIn } from './entries.ts';
import type { Plan } from './plan.ts';
import { findRunRef, runIndexOf } from './runs.ts';

// A manual run goes through the whole graph like any other. Where a node has a pin or an earlier result, that is put
// in place of running it, so order, joins, loops and item links come out as they would in production.
// These functions may throw `NotLoaded`.

export function scriptOf(job: Job, entries: Entries): Script | undefined {
  return job.script === undefined ? undefined : entries.get('script', job.script);
}

export function isOffRoute({ destination }: Script, plan: Plan, node: string): boolean {
  return destination !== undefined && node !== destination.node && !plan.graph.upstream(destination.node).has(node);
}

export function endsScript({ destination }: Script, { node, index }: NodeRun): boolean {
  return node === destination?.node && index >= destination.index;
}

export function standInFor(script: Script, job: Job, entries: Entries, node: string): StandIn | undefined {
  const refs = script.standIns[memoryKey(node)];
  const ref = Array.isArray(refs) ? refs[runIndexOf(job, node)] : refs;
  return ref === undefined ? undefined : entries.get('standIn', ref);
}

/** Its outputs, with links that name runs of this job. */
export function outputsOf({ outputs, senders }: StandIn, job: Job, plan: Plan, entries: Entries): Item[][] {
  if (!senders) return outputs;
  const refs = senders.map(({ node, index }) => findRunRef(job, plan, entries, node, index));
  return withSenders(outputs, (place) => refs[place]);
}

/** Changes the run that each link names. A link is dropped when its run has no counterpart. */
export function withSenders(outputs: Item[][], change: (run: number) => number | undefined): Item[][] {
  const moved = (link: Link): Link[] => {
    if (!link.from) return [link];
    const run = change(link.from.run);
    return run === undefined ? [] : [{ ...link, from: { ...link.from, run } }];
  };
  return outputs.map((items) =>
    items.map((item) => (typeof item.pairedItem === 'object' ? relink(item, linksOf(item).flatMap(moved)) : item)),
  );
}
