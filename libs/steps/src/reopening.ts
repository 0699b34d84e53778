import type { Catalog, PreparedWorkflow } from '@millrace/catalog';
import { beginAttempt, type Cursor, deadlineFrom, type Entries, type Job, memoryKey } from '@millrace/engine';
import { whenLoaded } from '@millrace/workflow';

/** The cursor that a retry goes on from: before the node that did not finish, perhaps on another version. */
export async function reopened(cursor: Cursor, snapshot: string, entries: Entries, catalog: Catalog): Promise<Cursor> {
  const root = cursor.jobs[0]!;
  if (root.snapshot !== snapshot) await moveTo(await catalog.snapshot(snapshot), root, entries);
  for (const job of cursor.jobs) {
    job.deadline = deadlineFrom(Date.now(), (await catalog.snapshot(job.snapshot)).settings);
    if (job.current?.paused) job.current = beginAttempt(job.current);
  }
  return { ...cursor, nodeRuns: 0, spentMs: 0, careful: undefined };
}

async function moveTo({ id, graph, plan }: PreparedWorkflow, job: Job, entries: Entries): Promise<void> {
  if (job.current && !graph.has(job.current.node)) {
    throw new Error(`The retry starts at "${job.current.node}", and this version of the workflow has no such node`);
  }
  job.snapshot = id;
  job.due = job.due.filter(({ node }) => graph.has(node));
  job.joins = job.joins.filter(({ node }) => graph.has(node));
  // This version may ask by name for runs that the other one had no need to remember.
  let ref = job.lastRun;
  await whenLoaded(() => {
    while (ref !== undefined) {
      const { node, index, before } = entries.get('run', ref);
      if (plan.remembers(node)) job.nodes[memoryKey(node)] ??= { run: ref, runs: index + 1 };
      ref = before;
    }
  });
}
