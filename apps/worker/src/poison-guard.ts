import { Gate, retry } from '@millrace/concurrency';
import { recordId } from '@millrace/journal';
import type { StepMessage } from '@millrace/messaging';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';

const ALONE_FROM = 3;
const GIVEN_UP_FROM = 6;

type Run<Result> = (careful: boolean) => Promise<Result>;

/**
 * Keeps a step that kills its worker from killing the others for ever. The store counts the runs of a step that began
 * and never returned, so an outage, which every run returns from, adds nothing.
 */
@Injectable()
export class PoisonGuard {
  readonly #gate = new Gate();

  constructor(private readonly storage: Storage) {}

  run<Result>(run: Run<Result>): Promise<Result> {
    return this.#gate.together(() => run(false));
  }

  /** For a step that may have run before. Gives nothing when it is given up. */
  async runSuspect<Result>({ journal, seq }: StepMessage, run: Run<Result>): Promise<Result | undefined> {
    const id = recordId(journal, seq);
    const count = (await this.storage.counters.add(id, 0)) + 1;
    if (count >= GIVEN_UP_FROM) return undefined;
    // Counted inside the gate, or steps that only wait behind a poison one would share its crashes.
    const counted = async (careful: boolean): Promise<Result> => {
      try {
        // If this fails it may have counted. A count that is too low only gives a step more tries.
        await this.storage.counters.add(id, 1);
        return await run(careful);
      } finally {
        this.#discount(id);
      }
    };
    return count >= ALONE_FROM ? this.#gate.alone(() => counted(true)) : this.run(counted);
  }

  /** The result is not held up for it, and an outage of the database only puts it off. */
  #discount(id: string): void {
    void retry(
      () => this.storage.counters.add(id, -1),
      () => true,
    );
  }
}
