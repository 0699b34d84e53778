import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Child } from '@millrace/servers';
import type { Log } from '@millrace/telemetry';
import { Counter, Registry } from 'prom-client';
import type { Held } from '../lifetime.ts';
import { Supervised } from './supervised.ts';

export interface Duty {
  service: string;
  /** From 1. */
  replica: number;
  launch(): Child;
  ready(child: Child): Promise<void>;
}

/** Starts groups of processes and keeps them alive. The groups stop in the reverse of the order they were started in. */
export class Supervisor {
  readonly registry = new Registry();
  readonly #restarts = new Counter({
    name: 'millrace_process_restarts_total',
    help: 'Times that a process of the cluster died and was started again',
    labelNames: ['service', 'replica'],
    registers: [this.registry],
  });

  constructor(
    private readonly held: Held,
    private readonly pidFolder: string,
    private readonly log: Log,
  ) {
    rmSync(pidFolder, { recursive: true, force: true });
    mkdirSync(pidFolder);
  }

  /** Resolves when all of the group are ready. */
  async start(duties: Duty[]): Promise<void> {
    const group: Supervised[] = [];
    this.held.defer(async () => void (await Promise.all(group.map((one) => one.stop()))));
    await Promise.all(
      duties.map(async (duty) => {
        const supervised = this.#launch(duty);
        group.push(supervised);
        await duty.ready(supervised.child);
        void supervised.keepAlive();
      }),
    );
  }

  #launch(duty: Duty): Supervised {
    const name = `${duty.service}-${duty.replica}`;
    const restarts = this.#restarts.labels(duty.service, String(duty.replica));
    restarts.inc(0);
    return new Supervised({
      pidFile: join(this.pidFolder, `${name}.pid`),
      launch: () => duty.launch(),
      mayRestart: () => !this.held.disposed,
      onDeath: (how) => {
        restarts.inc();
        this.log.warn(`${name} ended, and is started again`, how);
      },
    });
  }
}
