import type { Timer } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Log } from '@millrace/telemetry';
import { Outage } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { FollowUp } from './consequences/follow-up.ts';
import { Duties } from './duties.ts';
import { Recovery } from './recovery.ts';

const INTERVAL_MS = 250;
const PAGE = 500;
const DEFER_MS = 30_000;

/** Looks at each journal whose timer is due. A timer is removed last, so one that is cut short fires again. */
@Injectable()
export class TimerWatch {
  constructor(
    private readonly storage: Storage,
    private readonly recovery: Recovery,
    private readonly log: Log,
    followUp: FollowUp,
    duties: Duties,
  ) {
    const loop = duties.every(INTERVAL_MS, 'The timer watch', async () => {
      if ((await this.#fireDue()) === PAGE) loop.runBy(Date.now());
    });
    followUp.on('timer', (dueAt) => loop.runBy(dueAt));
  }

  async #fireDue(): Promise<number> {
    const due = await this.storage.timers.due(Date.now(), PAGE);
    if (due.length === 0) return 0;
    await Promise.all(due.map((timer) => this.#fire(timer)));
    await this.storage.timers.remove(due.map(({ id }) => id));
    return due.length;
  }

  async #fire({ journal }: Timer): Promise<void> {
    try {
      await this.recovery.recover(journal);
    } catch (error) {
      if (error instanceof Outage) throw error;
      // Such as a record of a newer release. It must not stay ahead of the other timers.
      this.log.warn('A timer is put off', error, { journal });
      await this.storage.remind(journal, Date.now() + DEFER_MS);
    }
  }
}
