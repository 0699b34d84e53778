import { type NodeRun, warn } from '@millrace/engine';
import { type End, entryRef, type JobEnd, type JobEvent, type JobStart, openBody, unseal } from '@millrace/journal';
import type { Storage } from '@millrace/storage';
import type { EntryRef } from '@millrace/workflow';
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

export async function readHistory(storage: Storage, journal: string, includeData: boolean): Promise<History> {
  const history: History = { starts: [], ends: new Map(), runs: new Map(), customData: {}, size: 0 };
  const blobs = storage.blobs(journal);
  let failedRun: EntryRef | undefined;
  for await (const record of storage.scan(journal)) {
    history.size += record.size ?? 0;
    history.error = record.next.kind === 'end' ? record.next.error : undefined;
    for (const event of record.jobs ? (JSON.parse(await unseal(record.jobs, blobs)) as JobEvent[]) : []) {
      if (event.kind === 'start') history.starts.push(event);
      else history.ends.set(event.job, event);
    }
    if (!includeData) continue;
    if (history.size > LARGEST_DATA) {
      throw new ApiError(
        413,
        'too_large',
        `The execution's data is larger than ${LARGEST_DATA / 1024 / 1024} MiB. Ask without includeData`,
      );
    }
    // The run that a retry repeats belongs to the execution that failed.
    if (record.madeBy === 'retry' && failedRun !== undefined) history.runs.delete(failedRun);
    const { entries, cursor } = await openBody(record, blobs);
    history.customData = cursor?.customData ?? history.customData;
    for (const [index, entry] of entries.entries()) {
      if (entry.kind === 'warning') warn(history.runs.get(entry.run)!, entry.message);
      if (entry.kind !== 'run') continue;
      history.runs.set(entryRef(record.seq, index), entry);
      if (entry.job === 0 && entry.error) failedRun = entryRef(record.seq, index);
    }
  }
  return history;
}
