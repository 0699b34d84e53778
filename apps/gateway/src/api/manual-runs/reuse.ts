import type { PreparedWorkflow } from '@millrace/catalog';
import { type NodeRun, type StandIn, withSenders } from '@millrace/engine';
import type { EntryRef } from '@millrace/workflow';

/** An earlier job of the same workflow, perhaps of another version. */
export interface EarlierJob {
  workflow: PreparedWorkflow;
  runs: Map<EntryRef, NodeRun>;
}

/** A node keeps its id when it is renamed. */
function counterpart(name: string, from: PreparedWorkflow, to: PreparedWorkflow): string {
  const { id } = from.graph.node(name);
  return to.snapshot.nodes.find((node) => id !== undefined && node.id === id)?.name ?? name;
}

/** One for each run that the draft's node had in the earlier job. */
export function standInsFrom({ workflow, runs }: EarlierJob, draft: PreparedWorkflow, name: string): StandIn[] {
  const then = counterpart(name, draft, workflow);
  const own = runs.values().filter(({ node, error }) => node === then && !error);
  return Array.from(own, (run): StandIn => {
    const places = new Map<EntryRef, number>();
    const outputs = withSenders(run.outputs, (ref) => {
      if (runs.has(ref) && !places.has(ref)) places.set(ref, places.size);
      return places.get(ref);
    });
    const senders = Array.from(places.keys(), (ref) => {
      const { node, index } = runs.get(ref)!;
      return { node: counterpart(node, workflow, draft), index };
    });
    return { kind: 'standIn', source: 'reuse', outputs, ...(senders.length > 0 && { senders }) };
  });
}
