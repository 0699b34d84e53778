import type { Catalog } from '@millrace/catalog';
import { advance, type Cursor, deadlineFrom, newJob, postponeDeadlines } from '@millrace/engine';
import { entryRef, type JournalRecord } from '@millrace/journal';
import { reopened } from './reopening.ts';
import type { StepJournal } from './step-journal.ts';

/** Where the execution stands after a record, as a cursor that the step may change. */
export async function cursorAfter(record: JournalRecord, journal: StepJournal, catalog: Catalog): Promise<Cursor> {
  const body = await journal.body(record.seq);
  switch (record.madeBy) {
    case 'trigger': {
      const workflow = await catalog.snapshot(record.origin.snapshot);
      const ref = entryRef(0, 0);
      const run = journal.get('run', ref);
      const job = newJob(0, workflow.id, run.node);
      // The timeout counts from here, so time in a backlog never cancels an event that was acknowledged.
      job.deadline = deadlineFrom(Date.now(), workflow.settings);
      advance(job, workflow.plan, journal, ref, run);
      return { jobs: [job], jobsStarted: 0, nodeRuns: 1 };
    }
    case 'step':
      return structuredClone(body.cursor!);
    case 'retry': {
      let before = await journal.record(record.seq - 1);
      while (before.madeBy !== 'step' && before.madeBy !== 'trigger') before = await journal.record(before.seq - 1);
      return reopened(await cursorAfter(before, journal, catalog), record.origin.snapshot, journal, catalog);
    }
    case 'timer':
    case 'resume': {
      const wait = await journal.record(record.seq - 1);
      const cursor = structuredClone((await journal.body(wait.seq)).cursor!);
      if (wait.next.kind === 'wait' && wait.next.suspended)
        postponeDeadlines(cursor, Math.max(Date.now(), record.at) - wait.at);
      return cursor;
    }
    case 'stop':
    case 'crash':
      throw new Error(`No step follows record ${record.seq} of ${record.journal}, which ended it`);
  }
}
