import { isDeepStrictEqual } from 'node:util';
import type { Catalog, PreparedWorkflow } from '@millrace/catalog';
import {
  type Attempt,
  beginAttempt,
  type Cursor,
  deadlineFrom,
  type Entries,
  findRun,
  type Job,
  recallRuns,
} from '@millrace/engine';
import { type Item, whenLoaded } from '@millrace/workflow';

/** The cursor that a retry goes on from: before the node that did not finish, perhaps on another version. */
export async function reopened(cursor: Cursor, snapshot: string, entries: Entries, catalog: Catalog): Promise<Cursor> {
  for (const job of cursor.jobs) {
    const before = await catalog.snapshot(job.snapshot);
    await reopen(job, before, job === cursor.jobs[0] ? await catalog.snapshot(snapshot) : before, entries);
  }
  return { ...cursor, nodeRuns: 0, spentMs: 0, careful: undefined };
}

/**
 * Readies a call's failed job to go on where it stood, so that its finished effects are not made again. False when
 * the call must start over: its items or the way to the failed node have changed, or that node would only fail again.
 */
export async function reopenCall(
  job: Job,
  callee: PreparedWorkflow,
  items: Item[],
  entries: Entries,
  catalog: Catalog,
): Promise<boolean> {
  const before = await catalog.snapshot(job.snapshot);
  const failed = job.current?.node;
  if (failed === undefined || before.snapshot.workflowId !== callee.snapshot.workflowId || !callee.graph.has(failed))
    return false;
  const isKept = (name: string): boolean =>
    callee.graph.has(name) && isDeepStrictEqual(actionOf(before, name), actionOf(callee, name));
  const isFedAlike = (name: string): boolean =>
    isDeepStrictEqual(before.graph.incoming(name), callee.graph.incoming(name));
  const upstream = [...before.graph.upstream(failed).keys()].filter((name) => name !== failed);
  if (!upstream.every(isKept) || ![failed, ...upstream].every(isFedAlike)) return false;
  if (isKept(failed) && !callee.node(failed).traits.effect && !job.current!.failedCall) return false;
  const sent = await whenLoaded(() => findRun(job, before.plan, entries, job.trigger, 0));
  if (
    !isDeepStrictEqual(
      sent?.outputs[0]?.map(({ json }) => json),
      items.map(({ json }) => json),
    )
  )
    return false;
  await reopen(job, before, callee, entries);
  return true;
}

function actionOf({ graph }: PreparedWorkflow, name: string): object {
  const { id: _id, position: _position, notes: _notes, ...action } = graph.node(name);
  return action;
}

async function reopen(job: Job, before: PreparedWorkflow, workflow: PreparedWorkflow, entries: Entries): Promise<void> {
  const { id, graph, plan, settings } = workflow;
  if (job.current && !graph.has(job.current.node)) {
    throw new Error(`The retry starts at "${job.current.node}", and this version of the workflow has no such node`);
  }
  job.current &&= nextAttempt(job.current, before, workflow);
  job.deadline = deadlineFrom(Date.now(), settings);
  if (job.snapshot === id) return;
  job.snapshot = id;
  job.due = job.due.filter(({ node }) => graph.has(node));
  job.joins = job.joins.filter(({ node }) => graph.has(node));
  // This version may ask by name for runs that the other one had no need to remember.
  await recallRuns(job, entries, (node) => plan.remembers(node));
}

/** An effect or a call keeps the items that it has done. Any other node starts over, so a mend applies to them all. */
function nextAttempt(attempt: Attempt, before: PreparedWorkflow, workflow: PreparedWorkflow): Attempt {
  const { node, indexes, position, carry, parts, calling, failedCall, paused } = attempt;
  const [was, is] = [before.node(node), workflow.node(node)];
  const isAlike = was.node.type === is.node.type && Boolean(was.node.executeOnce) === Boolean(is.node.executeOnce);
  const hasActed = was.traits.effect === true || calling !== undefined || position > 0;
  const done = isAlike && hasActed && !paused && { indexes, position, carry, parts, calling, failedCall };
  return { ...beginAttempt(attempt), ...done };
}
