import { during, poll } from '@millrace/concurrency';
import type { NodeRun } from '@millrace/engine';
import { entryRef, jobId, type JournalRecord, type Status } from '@millrace/journal';
import type { StepJournal } from '@millrace/steps';
import { Storage } from '@millrace/storage';
import { type EntryRef, whenLoaded } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { notFound } from '../api-error.ts';
import { Executions } from '../executions/executions.ts';
import { Journals, runIdOf } from './journals.ts';

/** A page ends after the record that takes it past one of these. The size is characters of JSON that were unpacked. */
const FULL_PAGE = { runs: 2000, size: 32 * 1024 * 1024 };
const LONGEST_PAUSE_MS = 200;

export interface RunPage {
  data: object[];
  status: Status;
  /** Nothing more will come. */
  finished: boolean;
  running?: { jobId: string; node: string };
  /** The `after` of the next request. */
  next: number;
  more: boolean;
}

export interface RunRange {
  journal: string;
  /** All jobs of the journal, when left out. */
  job?: number;
  after: number;
  waitMs: number;
}

async function runView(journal: StepJournal, ref: EntryRef, run: NodeRun, late: string[]): Promise<object> {
  const { job, node, index, startedAt, ms, outputs, error, warnings = [], logs, givenBy } = run;
  const sources = await whenLoaded(() =>
    run.sources.map((source) =>
      source
        ? { node: journal.get('run', source.run).node, runId: runIdOf(journal.id, source.run), output: source.output }
        : null,
    ),
  );
  const messages = [...new Set([...warnings.map(({ message }) => message), ...late])];
  return {
    id: runIdOf(journal.id, ref),
    jobId: jobId(journal.id, job),
    node,
    index,
    status: error ? 'error' : 'success',
    startedAt,
    durationMs: ms,
    outputs: outputs.map((items) => items.length),
    sources,
    error: error && { ...error, origin: error.origin?.name },
    warnings: messages.length > 0 ? messages : undefined,
    logs,
    reused: givenBy === 'reuse' || undefined,
    pinned: givenBy === 'pin' || undefined,
  };
}

/** A journal's node runs without their items, as they are committed. */
@Injectable()
export class RunPages {
  constructor(
    private readonly storage: Storage,
    private readonly executions: Executions,
    private readonly journals: Journals,
  ) {}

  async read(range: RunRange): Promise<RunPage> {
    const { journal: id, after, waitMs } = range;
    const hasNews = async (): Promise<true | undefined> => {
      const last = await this.storage.lastRecord(id, Math.max(after - 1, 0));
      return !last || last.seq >= after || last.next.kind === 'end' || undefined;
    };
    if (waitMs > 0) await poll(hasNews, during(waitMs), LONGEST_PAUSE_MS);
    const stored = await this.storage.row(id);
    if (!stored) throw notFound('job', id);
    // Read before the records, so that a final status never comes without the last of them.
    const last = (await this.storage.lastRecord(id))!;
    const { status } = await this.executions.current(stored);
    return this.journals.read(id, async (journal) => {
      const { data, next } = await this.#runs(journal, range, last);
      const more = next <= last.seq;
      const finished = last.next.kind === 'end' && !more;
      const top = more || finished ? undefined : (await journal.body(last.seq)).cursor?.jobs.at(-1);
      const running = top?.current && { jobId: jobId(id, top.id), node: top.current.node };
      return { data, status, finished, running, next, more };
    });
  }

  /** A run that gets a warning later comes once more. */
  async #runs(
    journal: StepJournal,
    { job, after }: RunRange,
    last: JournalRecord,
  ): Promise<Pick<RunPage, 'data' | 'next'>> {
    const late = new Map<EntryRef, string[]>();
    let next = after;
    let size = 0;
    for await (const record of this.storage.scan(journal.id, after)) {
      if (record.seq > last.seq || late.size >= FULL_PAGE.runs || size >= FULL_PAGE.size) break;
      const isRetried = record.next.kind === 'end' && record.seq < last.seq;
      for (const [index, entry] of (await journal.open(record)).entries.entries()) {
        if (entry.kind === 'warning') late.set(entry.run, [...(late.get(entry.run) ?? []), entry.message]);
        if (entry.kind === 'run' && !(isRetried && entry.error)) late.set(entryRef(record.seq, index), []);
      }
      size += record.size ?? 0;
      next = record.seq + 1;
    }
    const data: object[] = [];
    for (const [ref, messages] of late) {
      const run = await whenLoaded(() => journal.get('run', ref));
      if (job === undefined || run.job === job) data.push(await runView(journal, ref, run, messages));
    }
    return { data, next };
  }
}
