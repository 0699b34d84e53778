import { chain, itemsOf, memoryKey } from '@millrace/engine';
import type { Memory } from '@millrace/node-kit';
import { type Item, whenLoaded } from '@millrace/workflow';
import type { StepState, Turn } from './step-state.ts';

export function memoryOf({ journal }: StepState, { job, node, attempt, workflow }: Turn): Memory {
  const remembered = job.nodes[memoryKey(node.name)];
  const delivery = attempt.sources[0] ?? undefined;
  return {
    state: remembered?.state,
    delivery,

    async deliveries(count) {
      const earlier = await chain(journal, 'run', remembered?.run, count - 1);
      return [...earlier.map(({ entry }) => entry.sources[0]), delivery].filter(
        (each) => each !== null && each !== undefined,
      );
    },

    async read(deliveries) {
      const lists: Item[][] = [];
      // Newest first, the way that records load.
      await whenLoaded(() => {
        while (lists.length < deliveries.length) lists.push(itemsOf(journal, deliveries.at(-1 - lists.length)!));
      });
      return lists.reverse();
    },

    isFedBackFrom(output) {
      const { graph } = workflow;
      const body = graph.outgoing(node.name).flatMap((edge) => (edge.output === output ? [edge.to] : []));
      return delivery !== undefined && graph.reach(body, node.name).has(journal.get('run', delivery.run).node);
    },
  };
}
