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
    const count = await this.storage.crashes.add(id, 1).catch((error: unknown) => {
      // It may have counted. A count that is too low only gives a step more tries.
      this.#discount(id);
      throw error;
    });
    if (count >= GIVEN_UP_FROM) return undefined;
    try {
      return await (count >= ALONE_FROM ? this.#gate.alone(() => run(true)) : this.run(run));
    } finally {
      this.#discount(id);
    }
  }

  /** The result is not held up for it, and an outage of the database only puts it off. */
  #discount(id: string): void {
    void retry(
      () => this.storage.crashes.add(id, -1),
      () => true,
    );
  }
}
