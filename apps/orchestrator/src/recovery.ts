import { Catalog } from '@millrace/catalog';
import { DISCARD_AFTER_MS, executionOf, isFinal, type JournalRecord, stopRecord, timerRecord } from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import { type ExecutionRow, Storage } from '@millrace/storage';
import { Metrics } from '@millrace/telemetry';
import { Injectable } from '@nestjs/common';
import { FollowUp } from './consequences/follow-up.ts';
import { Observer } from './observer.ts';

const CONFIRM_STOP_AFTER_MS = 10_000;

/** Looks at a journal and does whatever it needs now. Anyone may call it, at any time, any number of times. */
@Injectable()
export class Recovery {
  constructor(
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly followUp: FollowUp,
    private readonly metrics: Metrics,
    private readonly observer: Observer,
  ) {}

  /** `admittedAt` is the `seq` of the slot that the journal is known to hold. */
  async recover(journal: string, admittedAt?: number): Promise<void> {
    for (;;) {
      const row = await this.storage.row(journal);
      if (!row) return this.#removeLeftovers(executionOf(journal));
      if (isFinal(row.status)) return this.#discardIfDue(row);
      // A final status may be lost, and a row that was stopped while it waited is in no lane for the sweeper to see.
      if (row.stopRequested) await this.storage.remind(journal, Date.now() + CONFIRM_STOP_AFTER_MS);
      const last = await this.storage.lastRecord(journal, row.seq);
      if (!last) continue;
      const successor = await this.#successorOf(last, row, Date.now());
      if (!successor) return this.#replay(last, admittedAt);

      // The status is written last, so a row that has reached a record shows that all else has followed from it.
      if (row.seq < last.seq) await this.followUp.reachOutside(last);
      if (row.stopRequested) await this.#stopDetached(journal);
      const won = await this.storage.append(successor);
      if (won === 'first') this.observer.note(successor);
      if (won) return this.followUp.carryOut(successor, { settled: true });
    }
  }

  /** The record that is due from outside, if any. */
  async #successorOf(last: JournalRecord, row: ExecutionRow, now: number): Promise<JournalRecord | undefined> {
    const { next, origin } = last;
    if (next.kind === 'end') return undefined;
    if (row.stopRequested)
      return stopRecord(last, now, (await this.catalog.snapshot(origin.snapshot)).discards(origin, 'canceled'));
    return next.kind === 'wait' && (next.until ?? Infinity) <= now ? timerRecord(last, now) : undefined;
  }

  async #replay(last: JournalRecord, admittedAt: number | undefined): Promise<void> {
    const { journal, seq, next } = last;
    const isAdmitted = next.kind === 'step' || (next.kind === 'queue' && admittedAt === seq);
    if (!isAdmitted) return this.followUp.carryOut(last, { settled: true });
    if (await this.bus.hasStep(journal, seq + 1)) return;
    // A step leaves the queue when it is committed, too.
    if (await this.storage.hasRecord(journal, seq + 1)) return;
    await this.followUp.reachOutside(last);
    await this.bus.publishStep({ journal, seq: seq + 1, previous: last, repaired: true });
    this.metrics.repairs.inc();
  }

  async #stopDetached(journal: string): Promise<void> {
    const open = await this.#openDetached(journal);
    await Promise.all(open.map(({ id }) => this.storage.requestStop(id)));
  }

  async #openDetached(journal: string): Promise<ExecutionRow[]> {
    return (await this.storage.executions.detached(journal)).filter(({ status }) => !isFinal(status));
  }

  async #discardIfDue(row: ExecutionRow): Promise<void> {
    const { id, unlisted, stoppedAt = Infinity } = row;
    const now = Date.now();
    if (!unlisted || id !== executionOf(id) || now < stoppedAt + DISCARD_AFTER_MS) return;
    if ((await this.#openDetached(id)).length > 0) await this.storage.remind(id, now + DISCARD_AFTER_MS);
    else await this.storage.remove(row);
  }

  /** A step that was in hand when its execution was deleted may have stored more of it. */
  async #removeLeftovers(execution: string): Promise<void> {
    if (!(await this.storage.row(execution))) await this.storage.remove({ id: execution });
  }
}
