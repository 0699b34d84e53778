import type { PreparedWorkflow } from '@millrace/catalog';
import { type Cursor, type Job, type Running, type StandIn, warn } from '@millrace/engine';
import type { Extras, JobEvent, JournalRecord, Mode, OpenRequest } from '@millrace/journal';
import { type Files, filesIn, type PreparedNode, type Reply } from '@millrace/node-kit';
import type { Item } from '@millrace/workflow';
import type { Services } from './services.ts';
import type { StepJournal } from './step-journal.ts';
import type { StepReport } from './step-report.ts';

/** The job at the top of the cursor, with its workflow. */
export interface Frame {
  job: Job;
  workflow: PreparedWorkflow;
}

/** One go at one node. */
export interface Turn extends Frame, Running {
  prepared: PreparedNode;
  traits: PreparedNode['traits'];
  /** Before `executeOnce`. */
  allInputs: Item[][];
  /** In a manual run, what the node gives in place of running. */
  given?: Pick<StandIn, 'source' | 'outputs'>;
}

/** What a step has done so far. It all ends up in the step's record. */
export class StepState {
  request: OpenRequest | undefined;
  reply: { to: OpenRequest; reply: Reply } | undefined;
  extras: Extras | undefined;
  readonly jobEvents: JobEvent[] = [];
  /** Whether the cursor has moved, so that it is no longer the committed one. */
  moved = false;
  /** Something must be committed before another node runs. */
  mustCommit = false;
  itemsMade = 0;
  #earliest: number;
  #files: Files | undefined;

  constructor(
    readonly services: Services,
    readonly journal: StepJournal,
    readonly previous: JournalRecord,
    readonly cursor: Cursor,
    readonly report: StepReport,
    readonly beforeSend?: () => void,
  ) {
    this.request = previous.request;
    this.#earliest = previous.at;
  }

  /** Never before the last record, whatever this machine's clock says. */
  now(): number {
    return Math.max(Date.now(), this.#earliest);
  }

  /** For when a timer says that a time has come, and the clock may be a moment behind it. */
  reach(time: number): void {
    this.#earliest = Math.max(this.#earliest, time);
  }

  get files(): Files {
    return (this.#files ??= filesIn(this.journal.blobs));
  }

  modeOf(job: Job): Mode {
    return job.id === 0 ? this.previous.origin.mode : 'integrated';
  }

  async frame(): Promise<Frame> {
    const job = this.cursor.jobs.at(-1)!;
    return { job, workflow: await this.services.catalog.snapshot(job.snapshot) };
  }

  /** Gives the new number of extras of that kind. */
  addExtra<Kind extends keyof Extras>(kind: Kind, extra: NonNullable<Extras[Kind]>[number]): number {
    const list: unknown[] = ((this.extras ??= {})[kind] ??= []);
    return list.push(extra);
  }

  /** For a loss that has no node run of its own. It goes on the run that it follows. */
  warnAfterRun({ lastRun }: Job, message: string): void {
    if (lastRun === undefined) return;
    if (this.journal.isNew(lastRun)) warn(this.journal.get('run', lastRun), message);
    else this.journal.add({ kind: 'warning', run: lastRun, message });
  }

  /** Answers the open request, if there is one. */
  answer(reply: Reply): void {
    if (!this.request) return;
    this.reply = { to: this.request, reply };
    this.request = undefined;
    this.mustCommit = true;
  }
}
