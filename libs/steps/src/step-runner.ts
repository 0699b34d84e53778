import {
  beginAttempt,
  canRun,
  droppedInputs,
  isOffRoute,
  overdueDepth,
  scriptOf,
  stuckJoins,
  takeTask,
  unfinishedLoops,
} from '@millrace/engine';
import { encodeReply, type JournalRecord, labelsOf, type Next, recordAfter, seal, sealBody } from '@millrace/journal';
import { whenLoaded } from '@millrace/workflow';
import { passedLimit } from './limits.ts';
import { cursorAfter } from './opening.ts';
import type { Services } from './services.ts';
import { BodyCache, StepJournal } from './step-journal.ts';
import { StepReport } from './step-report.ts';
import { StepState, type Turn } from './step-state.ts';
import { applyOutcome, endJob, timeOut } from './transitions.ts';
import { takeTurn, turnOf } from './turns.ts';

// A step is at most one effect, first, and then as many pure node runs as follow. So an effect only ever sees
// committed inputs. A step also ends at a reply, at a waitpoint, and at these limits.
const TIME_SLICE_MS = 200;
const MOST_ENTRIES = 10_000;
const MOST_ITEMS = 200_000;

export interface StepOptions {
  /** From this step on, the execution commits after every node. */
  careful: boolean;
  /** Awaited before an effect. What it throws ends the step without a result. */
  beforeEffect(): Promise<void>;
  /** The same, but called as each HTTP request is written, which can be long after: connecting takes time. */
  beforeSend?: () => void;
}

export interface StepResult {
  record: JournalRecord;
  report?: StepReport;
  /** Call when the record has won, and the next step on this worker need not load it. */
  remember(): void;
}

/** Advances executions, one step at a time. It keeps only caches. */
export class StepRunner {
  readonly #cache = new BodyCache();

  constructor(private readonly services: Services) {}

  /** Makes the record that follows `previous`. */
  async run(previous: JournalRecord, options: StepOptions): Promise<StepResult> {
    const { services } = this;
    const journal = new StepJournal(services.storage, this.#cache, previous.journal, previous.seq + 1, previous);
    const report = new StepReport(journal.id, previous.origin.trace !== undefined);
    const step = new StepState(
      services,
      journal,
      previous,
      await cursorAfter(previous, journal, services.catalog),
      report,
      options.beforeSend,
    );
    if (options.careful) step.cursor.careful = true;
    const began = step.now();
    let next: Next | undefined;
    while (!next) next = await this.#move(step, began + TIME_SLICE_MS, options);
    step.cursor.spentMs = (step.cursor.spentMs ?? 0) + step.now() - began;
    return this.#result(step, next);
  }

  async #move(step: StepState, sliceEnd: number, options: StepOptions): Promise<Next | undefined> {
    const overdue = overdueDepth(step.cursor, step.now());
    if (overdue !== -1) {
      step.moved = true;
      return timeOut(step, overdue);
    }

    const frame = await step.frame();
    const { job, workflow } = frame;
    const requiredInputs = (node: string): number[] | undefined => workflow.node(node).traits.requiredInputs;
    const turn = await whenLoaded(() => {
      const task = job.current ? undefined : takeTask(job, workflow.plan, step.journal, requiredInputs);
      if (task) job.current = beginAttempt(task);
      return job.current && turnOf(step, frame, job.current);
    });
    if (!turn) {
      step.moved = true;
      const losses = await whenLoaded(() =>
        scriptOf(job, step.journal)?.destination
          ? []
          : [...stuckJoins(job, requiredInputs), ...unfinishedLoops(job, workflow.plan, step.journal)],
      );
      for (const loss of losses) step.warnAfterRun(job, loss);
      return endJob(step, frame, { status: 'success' });
    }
    const script = scriptOf(job, step.journal);
    if (script && isOffRoute(script, workflow.plan, turn.node.name)) return (job.current = undefined);
    if (!canRun(workflow.plan, turn.attempt, turn.inputs)) {
      const loss = droppedInputs(turn.attempt, turn.allInputs);
      if (loss) step.warnAfterRun(job, loss);
      return (job.current = undefined);
    }
    if (step.moved && this.#endsBefore(step, turn, sliceEnd)) return { kind: 'step' };

    step.moved = true;
    const error = passedLimit(step.cursor, this.services.config);
    if (error) return applyOutcome(step, turn, { error });
    if (turn.traits.effect) await options.beforeEffect();
    return applyOutcome(step, turn, await (this.services.director?.takeTurn(step, turn) ?? takeTurn(step, turn)));
  }

  #endsBefore(step: StepState, { traits, given }: Turn, sliceEnd: number): boolean {
    const showsProgress = step.previous.origin.isTest === true && !given;
    const isOneNode = this.services.config.oneNodePerStep || step.cursor.careful === true || showsProgress;
    const isFull = step.journal.added.length >= MOST_ENTRIES || step.itemsMade >= MOST_ITEMS || step.now() >= sliceEnd;
    return traits.effect === true || step.mustCommit || isOneNode || isFull;
  }

  async #result(step: StepState, next: Next): Promise<StepResult> {
    const { journal, cursor, reply, extras, jobEvents } = step;
    const body = { entries: journal.added, cursor };
    const record = recordAfter(step.previous, 'step', step.now(), next);
    record.request = step.request;
    record.labels = labelsOf(cursor.customData);
    const sealed = await sealBody(body, journal.blobs);
    Object.assign(record, sealed);
    if (jobEvents.length > 0) record.jobs = await seal(JSON.stringify(jobEvents), journal.blobs);
    if (extras) record.extras = await seal(JSON.stringify(extras), journal.blobs);
    if (reply) {
      const { gateway, seq } = reply.to;
      record.reply = { gateway, seq, content: await seal(encodeReply(reply.reply), journal.blobs) };
    }
    return {
      record,
      report: step.report,
      remember: () => {
        if (next.kind === 'end' || (next.kind === 'wait' && next.suspended))
          return this.#cache.forget(journal.id, journal.seq);
        journal.share();
        this.#cache.set(journal.id, journal.seq, { ...body, size: sealed.size });
      },
    };
  }
}
