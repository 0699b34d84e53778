import { Catalog, sourceKeyOf, sourcesOf } from '@millrace/catalog';
import type { Loop } from '@millrace/concurrency';
import { Cipher } from '@millrace/credentials';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Duties } from '../duties.ts';
import { type Published, SourceTurns } from './source-turns.ts';

const INTERVAL_MS = 1000;

interface Watched extends Published {
  stop: AbortController;
  /** `Infinity` while it is being asked. */
  askAt: number;
}

/** Keeps the polling and streaming triggers of published workflows running, and ends those that change or go. */
@Injectable()
export class SourceWatch implements OnModuleDestroy {
  readonly #loop: Loop;
  #watched = new Map<string, Watched>();

  constructor(
    private readonly catalog: Catalog,
    private readonly cipher: Cipher,
    private readonly turns: SourceTurns,
    private readonly duties: Duties,
  ) {
    this.#loop = duties.every(INTERVAL_MS, 'The watch on polling and streaming triggers', () => this.#pass());
  }

  async onModuleDestroy(): Promise<void> {
    await this.#loop.stop();
    for (const { stop } of this.#watched.values()) stop.abort();
  }

  async #pass(): Promise<void> {
    const current = new Map<string, Watched>();
    for (const { workflow, since } of await this.catalog.watched()) {
      for (const prepared of sourcesOf(workflow).filter(({ problems }) => problems.length === 0)) {
        const { node, parameters, traits } = prepared;
        // One that is missing fails the turn, which reports it.
        const credentials = await Promise.allSettled(
          (traits.credentials ?? []).map((type) => this.catalog.credentialOf(node, type)),
        );
        const settings = this.cipher.sign(
          JSON.stringify([
            node.name,
            node.typeVersion,
            parameters,
            node.credentials,
            workflow.timezone(''),
            credentials,
          ]),
        );
        const key = sourceKeyOf(workflow, prepared);
        const known = this.#watched.get(key);
        const fresh = { prepared, since, workflow, settings, stop: new AbortController(), askAt: 0 };
        current.set(key, known?.settings === settings ? Object.assign(known, { workflow }) : fresh);
      }
    }
    for (const [key, old] of this.#watched) if (current.get(key) !== old) old.stop.abort();
    this.#watched = current;
    for (const watched of current.values()) {
      if (watched.askAt <= Date.now()) this.duties.track('A trigger', this.#ask(watched));
      else this.#loop.runBy(watched.askAt);
    }
  }

  async #ask(watched: Watched): Promise<void> {
    watched.askAt = Infinity;
    let next = 0;
    try {
      next = await this.turns.offer(watched, watched.stop.signal);
    } finally {
      watched.askAt = next;
    }
  }
}
