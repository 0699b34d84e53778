import type { Edge, EntryRef, Graph } from '@millrace/workflow';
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
    const items = outputs[edge.output];
    const hasItems = items !== undefined && items.length > 0;
    if (!hasItems && edge.input === 0) continue;
    const wasWaiting = job.joins.some((join) => join.node === edge.to);
    const task = receive(job, graph, entries, edge, { run, output: edge.output });
    if (task) job.due.push(task);
    else if (!wasWaiting) pullFeeders(job, graph, edge, hasItems);
  }
}

/** A join that begins to wait starts each idle branch that feeds it, with one empty item. */
function pullFeeders(job: Job, graph: Graph, arrived: Edge, hasItems: boolean): void {
  const siblings = new Set(graph.outgoing(arrived.from).map(({ to }) => to));
  const isUnderWay = (node: string): boolean => siblings.has(node) || job.due.some((task) => task.node === node);

  for (const { from } of graph.incoming(arrived.to)) {
    const idle: string[] = [];
    let node: string | undefined = from;
    while (node !== undefined && !job.nodes[memoryKey(node)] && !isUnderWay(node) && !idle.includes(node)) {
      idle.push(node);
      node = graph.incoming(node).find(({ input }) => input === 0)?.from;
    }
    const head = idle.at(-1);
    if (head === undefined || (node !== undefined && isUnderWay(node))) continue;
    if (hasItems || node === undefined) job.due.push({ node: head, sources: [] });
  }
}
