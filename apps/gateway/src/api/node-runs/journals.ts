import { executionOf } from '@millrace/journal';
import { BodyCache, StepJournal } from '@millrace/steps';
import { Storage } from '@millrace/storage';
import type { EntryRef } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';

/** Long enough for a person to page through an output. */
const CACHED_MS = 60_000;

/** The entry's place in its journal. In a detached job's journal, the rest of that job's id comes first. */
export const runIdSchema = z.string().regex(/^(\d+(\.\d+)*-)?\d{1,15}$/, 'Expected the id of a node run');

export function runIdOf(journal: string, ref: EntryRef): string {
  const detached = journal.slice(executionOf(journal).length + 1);
  return detached ? `${detached}-${ref}` : String(ref);
}

export function placeOfRun(execution: string, runId: string): { journal: string; ref: EntryRef } {
  const [ref, detached] = runId.split('-').reverse();
  return { journal: detached ? `${execution}.${detached}` : execution, ref: Number(ref) };
}

/** Opens journals for reading. What one request has unpacked is kept a while for the next. */
@Injectable()
export class Journals {
  readonly #cache = new BodyCache(CACHED_MS);

  constructor(private readonly storage: Storage) {}

  async read<T>(id: string, use: (journal: StepJournal) => Promise<T>): Promise<T> {
    const journal = new StepJournal(this.storage, this.#cache, id, Infinity);
    const result = await use(journal);
    journal.share();
    return result;
  }
}
