import type { Edge, EntryRef, Graph, Item } from '@millrace/workflow';
import { type Job, memoryKey } from './cursor.ts';
import type { Entries, NodeRun } from './entries.ts';
import { receive } from './joins.ts';

/** The order of workflows without `executionOrder: v1`: branches take turns, by output and connection list. */
export function deliverInTurn(
  job: Job,
  graph: Graph,
  entries: Entries,
  run: EntryRef,
  { node, outputs }: NodeRun,
): void {
  for (const edge of graph.outgoing(node)) {
    if (!outputs[edge.output]?.length && edge.input === 0) continue;
    const wasWaiting = job.joins.some((join) => join.node === edge.to);
    const task = receive(job, graph, entries, edge, { run, output: edge.output });
    if (task) job.due.push(task);
    else if (!wasWaiting) pullFeeders(job, graph, edge, outputs);
  }
}

/** A join that begins to wait starts each idle branch that feeds it, with one empty item. */
function pullFeeders(job: Job, graph: Graph, arrived: Edge, outputs: Item[][]): void {
  const carriesItems = ({ output }: Edge): boolean => Boolean(outputs[output]?.length);
  const hasRun = (node: string): boolean => memoryKey(node) in job.nodes;
  const siblings = graph.outgoing(arrived.from);

  for (const { from } of graph.incoming(arrived.to)) {
    // Of the sender's other targets, only one that feeds the join directly is started when it gets nothing.
    const isUnderWay = (node: string): boolean =>
      siblings.some((edge) => edge.to === node && (node !== from || carriesItems(edge))) ||
      [...job.due, ...job.joins].some((each) => each.node === node && node !== arrived.to);
    const feeders = new Set([from]);
    for (const node of feeders) if (!hasRun(node)) for (const edge of graph.incoming(node)) feeders.add(edge.from);
    if ([...feeders].some(isUnderWay)) continue;

    const idle: string[] = [];
    let node: string | undefined = from;
    while (node !== undefined && !hasRun(node) && !idle.includes(node)) {
      idle.push(node);
      node = graph.incoming(node).find(({ input }) => input === 0)?.from;
    }
    const head = idle.at(-1);
    if (head === undefined) continue;
    if (carriesItems(arrived) || node === undefined) job.due.push({ node: head, sources: [] });
  }
}
