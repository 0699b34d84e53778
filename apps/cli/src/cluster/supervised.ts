import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Child } from '@millrace/servers';

/** A process that dies as it starts is started again once a second, and any other at once. */
const MIN_START_GAP_MS = 1000;

export interface Watch {
  pidFile: string;
  launch(): Child;
  /** False once the cluster stops. */
  mayRestart(): boolean;
  onDeath(how: string): void;
}

/** One place in the cluster, and the process that now fills it. */
export class Supervised {
  #child: Child;
  #launchedAt = 0;

  constructor(private readonly watch: Watch) {
    this.#child = this.#launch();
  }

  get child(): Child {
    return this.#child;
  }

  /** Call it once the first process is ready: one that never was is a failed start, and is not tried again. */
  async keepAlive(): Promise<void> {
    for (;;) {
      const how = await this.#child.ended;
      if (!this.watch.mayRestart()) return;
      this.watch.onDeath(how);
      await sleep(Math.max(0, this.#launchedAt + MIN_START_GAP_MS - performance.now()));
      if (!this.watch.mayRestart()) return;
      this.#child = this.#launch();
    }
  }

  async stop(): Promise<void> {
    await this.#child.stop();
    rmSync(this.watch.pidFile, { force: true });
  }

  #launch(): Child {
    const { pidFile } = this.watch;
    const child = this.watch.launch();
    this.#launchedAt = performance.now();
    if (child.process.pid === undefined) return child;
    // A reader never sees the file empty.
    writeFileSync(`${pidFile}.new`, `${child.process.pid}\n`);
    renameSync(`${pidFile}.new`, pidFile);
    return child;
  }
}
