// Runs an effect over its items, and commits its progress as it goes. When a failure stops the workflow, the items
// after it are not sent: they fail with it, so a retry takes them up.

import { type Item, NodeError, relink } from '@millrace/workflow';
import type { NodeContext } from './context.ts';
import { type Made, toNodeError } from './for-each-item.ts';
import type { Outside } from './outside.ts';
import { pauseBetween, type RequestOptions, withRequestOptions } from './request-options.ts';
import type { ItemFailure, Outputs } from './result.ts';

const ITEMS_PER_COMMIT = 100;
const SLICE_MS = 5000;

/** One input item, with its parameters. */
export interface Task<P> {
  item: Item;
  index: number;
  parameters: P;
  /** Under the node's request options. */
  outside: Outside;
}

/** What became of one task. */
export type Outcome = Made | NodeError;

/** Gives an outcome for each task. What it throws fails them all. */
export type BatchAction<P> = (tasks: Task<P>[]) => Promise<Outcome[]>;

/** For an effect that makes its own call for each item, one after another. */
export function actOnItems<P>(context: NodeContext<P>, act: (task: Task<P>) => Promise<Made>): Promise<Outputs> {
  return actInBatches(context, 1, async ([task]) => [await act(task!)]);
}

/** For an effect that sends up to `size` items at once. */
export async function actInBatches<P>(context: NodeContext<P>, size: number, act: BatchAction<P>): Promise<Outputs> {
  const most = Math.max(size, ITEMS_PER_COMMIT);
  const pending = context.pending(most + 1);
  const parametersOf = await context.parametersFor(pending.slice(0, most));
  const stops = context.onError === 'stopWorkflow';
  const sliceEnd = performance.now() + SLICE_MS;
  const output: Item[] = [];
  const failures: ItemFailure[] = [];

  for (let done = 0; done < pending.length;) {
    const { prepared, pauseMs } = nextBatch(context, pending, done, Math.min(done + size, most), parametersOf);
    const outcomes = await outcomesOf(prepared, act, stops);
    for (const outcome of outcomes) {
      const index = pending[done++]!;
      if (outcome instanceof NodeError) failures.push({ index, error: outcome });
      else for (const item of [outcome].flat()) output.push(relink(item, index));
    }
    if (stops && failures[0]) {
      for (const index of context.pending().slice(done)) failures.push({ index, error: failures[0].error });
      break;
    }
    const rest = failures.reduce((ms, { error }) => Math.max(ms, error.details.leastDelayMs ?? 0), pauseMs);
    if (done < pending.length && (rest > 0 || done === most || performance.now() > sliceEnd)) {
      return { outputs: [output], failures, progress: { done, pauseMs: rest } };
    }
  }
  return { outputs: [output], failures };
}

/** It ends early where the request options ask for a pause. */
function nextBatch<P>(
  context: NodeContext<P>,
  pending: number[],
  start: number,
  end: number,
  parametersOf: (index: number) => P,
): { prepared: (Task<P> | NodeError)[]; pauseMs: number } {
  const prepared: (Task<P> | NodeError)[] = [];
  let options: RequestOptions | undefined;
  for (const index of pending.slice(start, end)) {
    try {
      const parameters = parametersOf(index);
      options = (parameters as { requestOptions?: RequestOptions }).requestOptions;
      prepared.push({ item: context.items[index]!, index, parameters, outside: withRequestOptions(context, options) });
    } catch (thrown) {
      prepared.push(toNodeError(thrown));
    }
    const pauseMs = pauseBetween(index, pending[start + prepared.length] ?? index, options?.batching);
    if (pauseMs > 0) return { prepared, pauseMs };
  }
  return { prepared, pauseMs: 0 };
}

/**
 * Has `act` deal with the entries that are not failures already. With `allOrNone`, one such failure fails them all
 * and nothing is sent.
 */
export async function outcomesOf<T>(
  entries: (T | NodeError)[],
  act: (good: T[]) => Promise<Outcome[]>,
  allOrNone: boolean,
): Promise<Outcome[]> {
  const good = entries.filter((entry): entry is T => !(entry instanceof NodeError));
  const failure = entries.find((entry) => entry instanceof NodeError);
  if (failure && (allOrNone || good.length === 0))
    return entries.map((each) => (each instanceof NodeError ? each : failure));
  const outcomes = await act(good).catch((thrown: unknown) => Array<Outcome>(good.length).fill(toNodeError(thrown)));
  let next = 0;
  return entries.map((entry) => (entry instanceof NodeError ? entry : (outcomes[next++] ?? [])));
}

/** The value, or what was thrown as a failure. */
export function attempt<T>(make: () => T): T | NodeError {
  try {
    return make();
  } catch (thrown) {
    return toNodeError(thrown);
  }
}
