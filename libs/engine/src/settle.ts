import { type Item, type Json, onErrorOf, type WorkflowNode } from '@millrace/workflow';
import type { Attempt } from './cursor.ts';
import { chain, type Entries, type Failure } from './entries.ts';
import { routeFailedItems, routeFailedNode } from './error-routing.ts';
import { inferLinks } from './linking.ts';
import { joinParts, pendingCount, type Results } from './parts.ts';
import { type Delay, retryDelay } from './retries.ts';
import { warn } from './warnings.ts';

/** A node run in progress, with all that decides what becomes of its results. */
export interface Running {
  attempt: Attempt;
  node: WorkflowNode;
  /** After `executeOnce`. */
  inputs: Item[][];
  traits: { outputs?: number; failsAsOneItem?: boolean; effect?: boolean };
}

export interface Progress {
  done: number;
  carry?: Json;
  pauseMs?: number;
}

/** The run is over, one way or the other, or the node is to be run again. */
export type Settlement = { outputs: Item[][] } | { error: Failure } | Delay;

/** Applies a node's settings to the results of one go. */
export async function settleResults(
  entries: Entries,
  running: Running,
  latest: Results,
  progress?: Progress,
): Promise<Settlement> {
  const { attempt, node, inputs, traits } = running;
  const items = inputs[0]!;
  if (progress && progress.done < pendingCount(attempt, items.length)) {
    attempt.parts = entries.add({ kind: 'part', previous: attempt.parts, ...latest });
    attempt.position += progress.done;
    attempt.carry = progress.carry;
    return { againInMs: progress.pauseMs ?? 0 };
  }

  const earlier = attempt.parts === undefined ? [] : await chain(entries, 'part', attempt.parts);
  const isWhole = earlier.length === 0 && latest.failures.length === 0;
  const results = isWhole ? latest : joinParts([...earlier.map(({ entry }) => entry), latest]);
  const [failure] = results.failures;
  const delay = failure && retryDelay(node, attempt, results.failures);
  const onError = onErrorOf(node);
  // A retry, of the node or later of the execution, leaves out the items that are done.
  if (delay || (failure && traits.effect && onError === 'stopWorkflow')) {
    attempt.parts = entries.add({ kind: 'part', outputs: results.outputs, failures: [] });
    attempt.indexes = results.failures.map(({ itemIndex }) => itemIndex);
    attempt.position = 0;
    attempt.carry = undefined;
  }
  if (delay) {
    attempt.try++;
    return delay;
  }

  const outputs = inferLinks(results.outputs, items.length);
  if (outputs !== results.outputs && outputs[0]!.length > 1 && items.length > 1) attempt.linksGuessed = true;
  if (onError === 'stopWorkflow') return failure ? { error: failure } : finish(running, outputs);
  return finish(
    running,
    routeFailedItems(outputs, results.failures, { onError, outputCount: traits.outputs ?? 1, items }),
  );
}

/** Applies a node's settings to a failure of the whole node, or of its call. A retry goes on from the same item. */
export function settleFailure(running: Running, error: Failure, isCall = false): Settlement {
  const { attempt, node, inputs, traits } = running;
  const delay = retryDelay(node, attempt, [error]);
  if (delay !== undefined) {
    attempt.try++;
    return delay;
  }
  const onError = onErrorOf(node);
  if (onError === 'stopWorkflow') return { error };
  if (onError === 'continueRegularOutput' && !traits.failsAsOneItem) {
    warn(attempt, `The node failed, and passed its input on unchanged: ${error.message}`, error.parameter);
  }
  const routing = { onError, outputCount: traits.outputs ?? 1, items: inputs[0]! };
  return finish(
    running,
    routeFailedNode(error, isCall ? 'firstItem' : traits.failsAsOneItem ? 'oneItem' : 'eachItem', routing),
  );
}

function finish({ node, inputs }: Running, outputs: Item[][]): Settlement {
  if (!node.alwaysOutputData || outputs[0]?.length) return { outputs };
  const pairedItem = inputs.flatMap((items, input) => items.map((_, item) => ({ item, input })));
  return { outputs: [[{ json: {}, pairedItem }], ...outputs.slice(1)] };
}
