import type { Catalog } from '@millrace/catalog';
import {
  advance,
  type Cursor,
  deadlineFrom,
  newJob,
  type NodeRun,
  postponeDeadlines,
  type Script,
} from '@millrace/engine';
import { entryRef, type JournalRecord } from '@millrace/journal';
import { reopened } from './reopening.ts';
import type { StepJournal } from './step-journal.ts';

/** As it would come from the store. */
function copyOf(cursor: Cursor): Cursor {
  return JSON.parse(JSON.stringify(cursor)) as Cursor;
}

/** Where the execution stands after a record, as a cursor that the step may change. */
export async function cursorAfter(record: JournalRecord, journal: StepJournal, catalog: Catalog): Promise<Cursor> {
  const body = await journal.body(record.seq);
  switch (record.madeBy) {
    case 'trigger': {
      const workflow = await catalog.snapshot(record.origin.snapshot);
      const ref = entryRef(0, 0);
      const first = body.entries[0] as NodeRun | Script;
      const job = newJob(0, workflow.id, first.kind === 'run' ? first.node : first.starts[0]!);
      // The timeout counts from here, so time in a backlog never cancels an event that was acknowledged.
      job.deadline = deadlineFrom(Date.now(), workflow.settings);
      if (first.kind === 'run') advance(job, workflow.plan, journal, ref, first);
      else Object.assign(job, { script: ref, due: first.starts.map((node) => ({ node, sources: [] })) });
      return { jobs: [job], jobsStarted: 0, nodeRuns: 1 };
    }
    case 'step':
      return copyOf(body.cursor!);
    case 'retry': {
      let before = await journal.record(record.seq - 1);
      while (before.madeBy !== 'step' && before.madeBy !== 'trigger') before = await journal.record(before.seq - 1);
      return reopened(await cursorAfter(before, journal, catalog), record.origin.snapshot, journal, catalog);
    }
    case 'timer':
    case 'resume': {
      const wait = await journal.record(record.seq - 1);
      const cursor = copyOf((await journal.body(wait.seq)).cursor!);
      if (wait.next.kind === 'wait' && wait.next.suspended)
        postponeDeadlines(cursor, Math.max(Date.now(), record.at) - wait.at);
      return cursor;
    }
    case 'stop':
    case 'crash':
      throw new Error(`No step follows record ${record.seq} of ${record.journal}, which ended it`);
  }
}
