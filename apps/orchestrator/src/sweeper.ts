import { executionIdAt, mainLaneOf } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { Lane } from './admission/lane.ts';
import { Duties } from './duties.ts';
import { Recovery } from './recovery.ts';

const INTERVAL_MS = 2000;
const SUSPECT_AFTER_MS = 5000;
/** Under overload every journal is a suspect, so a long pass is followed by a rest this many times as long. */
const REST_FACTOR = 5;
const LONGEST_REST_MS = 20_000;

/** Looks at every journal that has held a slot for a while. Age cannot tell slow from lost; the work queue can. */
@Injectable()
export class Sweeper {
  #restsUntil = 0;

  constructor(
    private readonly storage: Storage,
    private readonly recovery: Recovery,
    duties: Duties,
  ) {
    duties.every(INTERVAL_MS, 'The sweeper', async () => {
      const began = Date.now();
      if (began < this.#restsUntil) return;
      await this.#sweep();
      this.#restsUntil = Date.now() + Math.min((Date.now() - began) * REST_FACTOR, LONGEST_REST_MS);
    });
  }

  async #sweep(): Promise<void> {
    const failures: PromiseRejectedResult[] = [];
    const lanes = await this.storage.executions.lanes(executionIdAt(Date.now() - SUSPECT_AFTER_MS, 0));
    for (const name of new Set(lanes.map(mainLaneOf))) {
      const { slots } = Lane.from(await this.storage.cells.get(name));
      const suspects = [...slots].filter(([, { at }]) => Date.now() - at > SUSPECT_AFTER_MS);
      const results = await Promise.allSettled(
        suspects.map(([journal, { seq }]) => this.recovery.recover(journal, seq)),
      );
      failures.push(...results.filter((result) => result.status === 'rejected'));
    }
    if (failures[0]) throw failures[0].reason;
  }
}
