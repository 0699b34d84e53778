import type { Delivery, Edge, Graph } from '@millrace/workflow';
import type { Job, Join, Task } from './cursor.ts';

/** Hands a delivery to its node. Gives the run that is now due, or nothing while other inputs are still empty. */
export function receive(job: Job, graph: Graph, { to, input }: Edge, delivery: Delivery): Task | undefined {
  const inputs = graph.inputCount(to);
  if (inputs === 1) return { node: to, sources: [delivery] };
  let join = job.joins.find(({ node }) => node === to);
  if (!join) job.joins.push((join = { node: to, queues: Array.from({ length: inputs }, () => []) }));
  (join.queues[input] ??= []).push(delivery);
  return join.queues.every((queue) => queue.length > 0) ? takeSet(job, join) : undefined;
}

/** For when nothing else can run: one set with inputs missing, upstream nodes first, else the one that got data first. */
export function takeIncomplete(job: Job, graph: Graph): Task | undefined {
  if (job.joins.length === 0) return undefined;
  // In a cycle each join is upstream of the other; there the one nearer to the trigger counts as upstream.
  const nearest = job.joins.length > 1 ? [...graph.reach([job.trigger])] : [];
  const precedes = (a: string, b: string): boolean =>
    graph.upstream(b).has(a) && (!graph.upstream(a).has(b) || nearest.indexOf(a) < nearest.indexOf(b));
  const join = job.joins.find(({ node }) => !job.joins.some((other) => precedes(other.node, node)));
  return takeSet(job, join ?? job.joins[0]!);
}

function takeSet(job: Job, join: Join): Task {
  const sources = join.queues.map((queue) => queue.shift() ?? null);
  if (join.queues.every((queue) => queue.length === 0)) job.joins.splice(job.joins.indexOf(join), 1);
  return { node: join.node, sources };
}
