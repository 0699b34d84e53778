import { randomUUID } from 'node:crypto';
import type { SourceState } from '@millrace/catalog';
import type { Storage } from '@millrace/storage';
import { Outage } from '@millrace/workflow';

export const LEASE_MS = 8000;

/** One orchestrator's hold on a trigger's cell. Each write is a compare-and-set, so a holder that is overtaken finds out. */
export class Lease {
  #writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly cells: Storage['cells'],
    private readonly key: string,
    private version: string | undefined,
    public state: SourceState,
  ) {}

  /** Renews the lease, unless `changes` says until when it holds. Throws `Outage` when another has written first. */
  write(changes: Partial<SourceState> = {}): Promise<void> {
    const written = this.#writing.then(async () => {
      const state = { ...this.state, heldUntil: Date.now() + LEASE_MS, ...changes };
      const cell = { version: randomUUID(), text: JSON.stringify(state) };
      if (!(await this.cells.swap(this.key, this.version, cell, 'position' in changes))) throw new Overtaken();
      [this.version, this.state] = [cell.version, state];
    });
    this.#writing = written.catch(() => {});
    return written;
  }
}

export class Overtaken extends Outage {
  constructor() {
    super('Another orchestrator runs the trigger');
  }
}
