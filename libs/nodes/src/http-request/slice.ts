import { setTimeout as sleep } from 'node:timers/promises';

const SLICE_MS = 5000;
const MAX_PAGES = 100;
/** A pause of this length is worth a commit, after which it holds no worker slot. */
const LONG_PAUSE_MS = 1000;

/** The work that one run of the node may do before it commits its progress. */
export class Slice {
  readonly #end = performance.now() + SLICE_MS;
  #pages = 0;

  countPage(): void {
    this.#pages++;
  }

  /** Sits out a pause and gives true, or gives false at once when what comes after it belongs to the next run. */
  async goesOnAfter(pauseMs: number): Promise<boolean> {
    if (this.#pages >= MAX_PAGES || pauseMs >= LONG_PAUSE_MS || performance.now() + pauseMs >= this.#end) return false;
    if (pauseMs > 0) await sleep(pauseMs);
    return true;
  }
}
