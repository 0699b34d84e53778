import type { PreparedWorkflow } from '@millrace/catalog';
import { sidingOf } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';

const RECOUNT_AFTER_MS = 250;

interface Count {
  at: number;
  stored: Promise<number>;
  /** What this gateway has let in since. */
  added: number;
}

/** Keeps workflows to their `backlogLimit`. What other gateways accept is seen at the next count. */
@Injectable()
export class Backlogs {
  readonly #counts = new WeakMap<PreparedWorkflow, Count>();

  constructor(private readonly storage: Storage) {}

  async hasRoom(workflow: PreparedWorkflow, limit: number): Promise<boolean> {
    let count = this.#counts.get(workflow);
    if (!count || Date.now() - count.at > RECOUNT_AFTER_MS) {
      this.#counts.set(
        workflow,
        (count = { at: Date.now(), stored: this.#count(workflow.snapshot.workflowId, limit), added: 0 }),
      );
    }
    if ((await count.stored) + count.added >= limit) return false;
    count.added++;
    return true;
  }

  async #count(lane: string, limit: number): Promise<number> {
    const [queued, behindKeys] = await Promise.all(
      [lane, sidingOf(lane)].map((name) => this.storage.executions.length(name, limit)),
    );
    return queued! + behindKeys!;
  }
}
