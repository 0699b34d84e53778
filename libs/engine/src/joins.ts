import type { Delivery, Edge, Graph } from '@millrace/workflow';
import type { Job, Join, Task } from './cursor.ts';
import type { Entries } from './entries.ts';
import { dequeue, enqueue, unfold } from './queues.ts';

/** The most sets that a join gives up from one task to the next: an incomplete one, and one for each connection. */
function mostSets(graph: Graph, node: string): number {
  return graph.incoming(node).length + 1;
}

/** Comes before each task, so that delivering its outputs never has to load. May throw `NotLoaded`. */
export function readyJoins(job: Job, graph: Graph, entries: Entries): void {
  for (const { node, queues } of job.joins) for (const queue of queues) unfold(queue, entries, mostSets(graph, node));
}

/** Hands a delivery to its node. Gives the run that is now due, or nothing while other inputs are still empty. */
export function receive(
  job: Job,
  graph: Graph,
  entries: Entries,
  { to, input }: Edge,
  delivery: Delivery,
): Task | undefined {
  const inputs = graph.inputCount(to);
  if (inputs === 1) return { node: to, sources: [delivery] };
  let join = job.joins.find(({ node }) => node === to);
  if (!join) job.joins.push((join = { node: to, queues: Array.from({ length: inputs }, () => []) }));
  enqueue((join.queues[input] ??= []), delivery, entries, mostSets(graph, to));
  return join.queues.every((queue) => queue.length > 0) ? takeSet(job, join) : undefined;
}

/** The inputs without which a node does not run. */
export type RequiredInputs = (node: string) => number[] | undefined;

export function missingInput({ node, queues }: Join, requiredInputs: RequiredInputs): number | undefined {
  return requiredInputs(node)?.find((input) => queues[input]?.length === 0);
}

/**
 * For when nothing else can run: one set with inputs missing, upstream nodes first, else the one that got data first.
 * A join that lacks a required input goes on waiting, and holds up the joins after it.
 */
export function takeIncomplete(job: Job, graph: Graph, requiredInputs: RequiredInputs): Task | undefined {
  if (job.joins.length === 0) return undefined;
  // In a cycle each join is upstream of the other; there the one nearer to the trigger counts as upstream.
  const nearest = job.joins.length > 1 ? [...graph.reach([job.trigger])] : [];
  const precedes = (a: string, b: string): boolean =>
    graph.upstream(b).has(a) && (!graph.upstream(a).has(b) || nearest.indexOf(a) < nearest.indexOf(b));
  const join = job.joins.find(
    (each) =>
      missingInput(each, requiredInputs) === undefined && !job.joins.some((other) => precedes(other.node, each.node)),
  );
  return join && takeSet(job, join);
}

function takeSet(job: Job, join: Join): Task {
  const sources = join.queues.map(dequeue);
  if (join.queues.every((queue) => queue.length === 0)) job.joins.splice(job.joins.indexOf(join), 1);
  return { node: join.node, sources };
}
