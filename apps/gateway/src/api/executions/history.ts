import { type NodeRun, warn } from '@millrace/engine';
import {
  type End,
  entryRef,
  type JobEnd,
  type JobEvent,
  type JobStart,
  type JournalRecord,
  openBody,
  unseal,
} from '@millrace/journal';
import type { Storage } from '@millrace/storage';
import type { EntryRef, Item } from '@millrace/workflow';
import { ApiError } from '../api-error.ts';

/** Characters of JSON. An answer is one string, and V8's longest has about twice as many. */
const LARGEST_DATA = 256 * 1024 * 1024;

/** What one journal says has happened. */
export interface History {
  starts: JobStart[];
  ends: Map<number, JobEnd>;
  /** In the order in which they ended. Empty unless data was asked for. */
  runs: Map<EntryRef, NodeRun>;
  customData: Record<string, string>;
  error?: End['error'];
  /** Characters of JSON in its records. */
  size: number;
}

/** What the trigger gave. Nothing for a manual run that began without an event. */
export async function eventIn(first: JournalRecord, storage: Storage): Promise<Item[][]> {
  const { entries } = await openBody(first, storage.blobs(first.journal));
  const event = entries.find((entry) => entry.kind === 'run' || (entry.kind === 'standIn' && entry.source === 'event'));
  return event && 'outputs' in event ? event.outputs : [];
}

/** The journals of one answer share `spent`. */
export async function readHistory(
  storage: Storage,
  journal: string,
  includeData: boolean,
  spent = { size: 0 },
): Promise<History> {
  const history: History = { starts: [], ends: new Map(), runs: new Map(), customData: {}, size: 0 };
  const blobs = storage.blobs(journal);
  const starts = new Map<number, JobStart>();
  // A failed run ends its job. When the job is taken up again, the run belongs to the try that failed.
  const failedRuns = new Map<number, EntryRef>();
  const reopen = (job: number): void => void history.runs.delete(failedRuns.get(job) ?? -1);
  for await (const record of storage.scan(journal)) {
    history.size += record.size ?? 0;
    history.error = record.next.kind === 'end' ? record.next.error : undefined;
    for (const event of record.jobs ? (JSON.parse(await unseal(record.jobs, blobs)) as JobEvent[]) : []) {
      history.ends.delete(event.job);
      if (event.kind === 'start') starts.set(event.job, event);
      else history.ends.set(event.job, event);
    }
    if (!includeData) continue;
    if ((spent.size += record.size ?? 0) > LARGEST_DATA) {
      throw new ApiError(
        413,
        'too_large',
        `The execution's data is larger than ${LARGEST_DATA / 1024 / 1024} MiB. Read it in pieces, from its runs`,
      );
    }
    if (record.madeBy === 'retry') reopen(0);
    const { entries, cursor } = await openBody(record, blobs);
    history.customData = cursor?.customData ?? history.customData;
    for (const [index, entry] of entries.entries()) {
      if (entry.kind === 'warning') warn(history.runs.get(entry.run)!, entry.message);
      if (entry.kind !== 'run') continue;
      reopen(entry.job);
      history.runs.set(entryRef(record.seq, index), entry);
      if (entry.error) failedRuns.set(entry.job, entryRef(record.seq, index));
    }
  }
  return { ...history, starts: [...starts.values()] };
}
