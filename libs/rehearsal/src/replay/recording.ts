import type { PreparedWorkflow } from '@millrace/catalog';
import type { Item } from '@millrace/workflow';
import type { Run, Transcript } from '../transcript.ts';
import { digestOfLists } from './digests.ts';

export interface Place {
  workflow: PreparedWorkflow;
  node: string;
}

/** The name that a node has in another version of its workflow. It may have been renamed. */
export function nameIn(other: PreparedWorkflow, { workflow, node }: Place): string | undefined {
  if (other.id === workflow.id) return node;
  const { id } = workflow.graph.node(node);
  const namesake = other.graph.has(node) ? other.graph.node(node) : undefined;
  return (
    namesake && namesake.id === id ? namesake : (other.snapshot.nodes.find((each) => id && each.id === id) ?? namesake)
  )?.name;
}

/** The same for a node in the draft and in the version that ran. */
export function keyOf(original: Transcript, place: Place): string {
  const { workflowId } = place.workflow.snapshot;
  const ran = original.workflows.get(workflowId);
  const name = ran && nameIn(ran, place);
  return JSON.stringify([workflowId, name ?? place.node, name === undefined]);
}

/** Hands out an execution's node runs, each once. */
export class Recording {
  /** Newest first, so that the next is taken from the end. */
  readonly #queues = new Map<string, Run[]>();
  readonly #taken = new Set<Run>();

  constructor(private readonly original: Transcript) {
    for (const run of original.runs.toReversed()) {
      const key = keyOf(original, run);
      for (const name of [key, key + digestOfLists(run.inputs)]) {
        if (!this.#queues.get(name)?.push(run)) this.#queues.set(name, [run]);
      }
    }
  }

  /** The node's next run that had these inputs, or else its next. */
  peek(place: Place, inputs: Item[][]): Run | undefined {
    const key = keyOf(this.original, place);
    return this.#next(key + digestOfLists(inputs)) ?? this.#next(key);
  }

  take(run: Run): void {
    this.#taken.add(run);
  }

  #next(name: string): Run | undefined {
    const queue = this.#queues.get(name) ?? [];
    while (this.#taken.has(queue.at(-1)!)) queue.pop();
    return queue.at(-1);
  }
}
