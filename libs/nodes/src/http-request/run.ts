import {
  isSuccess,
  type Item,
  type ItemFailure,
  type Json,
  type NodeContext,
  type Outputs,
  pauseBetween,
  toNodeError,
} from '@millrace/node-kit';
import { failureOf, StatusError } from './failure.ts';
import { fromLegacy, type LegacyParameters } from './legacy.ts';
import { fetchPages, type Paging } from './pagination.ts';
import type { Parameters } from './parameters.ts';
import { requestOf, type Task } from './request.ts';
import { itemsOf, read } from './response.ts';
import { Slice } from './slice.ts';

const MAX_ITEMS = 100;

/** It never rejects, as nothing listens to a call while later ones are being started. */
type Outcome = Item[] | { thrown: unknown };

/**
 * Plain calls start together. Paged items take turns, since progress can hold only one unfinished item. The run ends
 * with progress when its items or its slice are used up.
 */
export async function run(context: NodeContext<Parameters | LegacyParameters>): Promise<Outputs> {
  const pending = context.pending(MAX_ITEMS + 1);
  const parametersOf = await context.parametersFor(pending.slice(0, MAX_ITEMS));
  const slice = new Slice();
  const outcomes: (Outcome | Promise<Outcome>)[] = [];
  let batching: Parameters['options']['batching'];

  for (const [position, index] of pending.entries()) {
    const pauseMs = position > 0 ? pauseBetween(pending[position - 1]!, index, batching) : 0;
    if (position === MAX_ITEMS || (position > 0 && !(await slice.goesOnAfter(pauseMs)))) {
      // Batching delays the start of calls, so the time that the last ones take counts towards the pause.
      const resumeAt = performance.now() + pauseMs;
      const result = await collect(context, pending, outcomes);
      return { ...result, progress: { done: position, pauseMs: Math.max(0, Math.ceil(resumeAt - performance.now())) } };
    }
    try {
      const given = parametersOf(index);
      const parameters = 'requestMethod' in given ? fromLegacy(given) : given;
      const task = { context, index, parameters };
      const pagination = parameters.options.pagination?.pagination;
      batching = parameters.options.batching;
      if (!pagination || pagination.paginationMode === 'off') {
        outcomes.push(call(task));
        continue;
      }
      const resumed = position === 0 ? (context.carry as Paging | undefined) : undefined;
      const { items, rest } = await fetchPages(task, pagination, slice, resumed);
      outcomes.push(items);
      if (!rest) continue;
      const progress = { done: position, carry: rest.paging as unknown as Json, pauseMs: rest.pauseMs };
      return { ...(await collect(context, pending, outcomes)), progress };
    } catch (thrown) {
      outcomes.push({ thrown: toNodeError(thrown) });
    }
  }
  return collect(context, pending, outcomes);
}

async function call(task: Task): Promise<Outcome> {
  try {
    const { responseFormat, neverError } = task.parameters.options.response?.response ?? {};
    const request = await requestOf(task);
    const response = await task.context.http(request);
    if (!isSuccess(response) && !neverError) return { thrown: new StatusError(response) };
    return await itemsOf(task, request, response, read(response, responseFormat));
  } catch (thrown) {
    return { thrown };
  }
}

async function collect(
  { version }: NodeContext<unknown>,
  pending: number[],
  outcomes: (Outcome | Promise<Outcome>)[],
): Promise<Outputs> {
  const items: Item[] = [];
  const failures: ItemFailure[] = [];
  for (const [position, started] of outcomes.entries()) {
    const outcome = await started;
    if (Array.isArray(outcome)) for (const item of outcome) items.push(item);
    else failures.push(failureOf(outcome.thrown, pending[position]!, version));
  }
  return { outputs: [items], failures };
}
