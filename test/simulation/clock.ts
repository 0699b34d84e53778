import { AsyncLocalStorage } from 'node:async_hooks';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

// Importing this file puts the whole process on virtual time. Each timer belongs to the simulated process that set it,
// so it dies and freezes with that process.

const EPOCH = Date.UTC(2030, 0, 1);
const realSetImmediate = setImmediate;
/** Node empties the queue of promises between two immediates, so many turns fit into one pass of its loop. */
const TURNS_PER_PASS = 200;

export interface Process {
  name: string;
  isDead: boolean;
  frozenUntil: number;
}

export const owner = new AsyncLocalStorage<Process | undefined>();

class Timer {
  constructor(
    public at: number,
    readonly process: Process | undefined,
    public act: (() => void) | undefined,
  ) {}

  unref(): this {
    return this;
  }
}

class Clock {
  /** Milliseconds since the run began. */
  now = 0;
  /** The next one last. */
  #timers: Timer[] = [];

  reset(): void {
    this.now = 0;
    this.#timers = [];
  }

  /** Without a process, it happens in the world around them, which never fails. */
  after(delayMs: number, process: Process | undefined, act: () => void): Timer {
    return this.#add(new Timer(this.now + Math.max(Math.ceil(delayMs), 0), process, act));
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.after(delayMs, owner.getStore(), resolve));
  }

  /** Fires timers, one at a time, until `work` settles. */
  run<T>(work: Promise<T>): Promise<T> {
    let isOver = false;
    const turn = (): void => void (isOver || this.#fireNext());
    const pass = (): void => {
      if (isOver) return;
      for (let count = 0; count < TURNS_PER_PASS; count++) realSetImmediate(turn);
      realSetImmediate(pass);
    };
    pass();
    return work.finally(() => (isOver = true));
  }

  #add(timer: Timer): Timer {
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return timer;
  }

  #fireNext(): void {
    const timer = this.#timers.pop();
    if (!timer?.act || timer.process?.isDead) return;
    this.now = Math.max(this.now, timer.at);
    timer.at = timer.process?.frozenUntil ?? 0;
    if (timer.at > this.now) this.#add(timer);
    else owner.run(timer.process, timer.act);
  }
}

export const clock = new Clock();

Date.now = () => EPOCH + clock.now;
performance.now = () => clock.now;
Object.assign(globalThis, {
  setTimeout: (act: () => void, delayMs = 0) => clock.after(Math.max(delayMs, 1), owner.getStore(), act),
  setImmediate: (act: () => void) => clock.after(0, owner.getStore(), act),
  clearTimeout: (timer?: Timer) => void (timer && (timer.act = undefined)),
});
Object.assign(timers, { setTimeout: (delayMs: number) => clock.sleep(delayMs), setImmediate: () => clock.sleep(0) });
syncBuiltinESMExports();
