import { resultOf, Topology } from '@millrace/partial-runs';
import { Graph, type WorkflowNode } from '@millrace/workflow';
import { useMemo } from 'react';
import { useStore } from 'zustand';
import { api } from '../api/client.ts';
import type { List } from '../api/types.ts';
import type { Evaluated, Evaluator } from '../parameters/form-context.ts';
import { useBench, useDraft } from './bench.ts';

/** Evaluates expressions on the server, on what last reached the node. Gives the number of those items too. */
export function useEvaluator({ name }: WorkflowNode, item: number): { evaluator?: Evaluator; inputs: number } {
  const bench = useBench();
  const draft = useDraft();
  const results = useStore(bench.runs.store, (state) => state.results);
  const run = useStore(bench.view, ({ runIndex }) => runIndex);
  const topology = useMemo(() => new Topology(draft), [draft]);
  const earlier = [...topology.graph.upstream(name).keys()];
  const fed = topology.sources(name).map(({ from, output }) => {
    const result = resultOf(topology, results, from);
    const pinned = topology.pin(from) && draft.pinData[from]!.length;
    return { result, items: pinned || Math.ceil((result?.sent[output] ?? 0) / (result?.runs ?? 1)) };
  });
  const { result, items = 0 } =
    fed.filter((each) => each.items).sort((a, b) => (b.result?.turn ?? 0) - (a.result?.turn ?? 0))[0] ?? {};
  const executionId = result?.jobId;
  const index = Math.min(item, Math.max(0, items - 1));
  // As text, so that an edit which changes none of this keeps the evaluator.
  const before = JSON.stringify(earlier.map((each) => [each, topology.pin(each)]));

  const evaluator = useMemo((): Evaluator => {
    const question = { node: name, executionId, item: index, run };
    // The server needs this node, its connections and the pins. Later edits of its parameters do not matter.
    let saved: Promise<{ id: string }> | undefined;
    async function evaluate(expression: unknown): Promise<Evaluated> {
      const { id } = await (saved ??= bench.saver.flush()).catch((error: unknown) => {
        saved = undefined;
        throw error;
      });
      return (
        await api.post<List<Evaluated>>(`/workflows/${id}/expressions`, { ...question, expressions: [expression] })
      ).data[0]!;
    }
    return {
      key: JSON.stringify([question, before]),
      evaluate,
      earlierNodes: () => [...new Graph(bench.draft).upstream(name).keys()],
      valueOf: async (text) => (await evaluate(`={{ ${text} }}`)).value,
    };
  }, [bench, name, executionId, index, run, before]);
  return { evaluator: bench.canEdit ? evaluator : undefined, inputs: items };
}
