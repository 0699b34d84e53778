import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Catalog } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { TEST_LANE } from '@millrace/journal';
import { Bus, type ReadyNotice, type StepMessage } from '@millrace/messaging';
import { Storage } from '@millrace/storage';
import { Metrics } from '@millrace/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Duties } from '../duties.ts';
import { Lane } from './lane.ts';
import { policyOf } from './policy.ts';
import { type Batch, Round } from './round.ts';

const MOST_CACHED_LANES = 10_000;
/** The backlog watch comes by in time for anything later. */
const LONGEST_ALARM_MS = 2000;

/**
 * Gives out each lane's slots, oldest first, with one compare-and-set for each batch.
 * Nothing here needs to succeed: a row waits until the backlog watch finds it, and a slot until the sweeper does.
 */
@Injectable()
export class Admission {
  /** Has an entry for each lane that is being written. */
  readonly #batches = new Map<string, Batch | undefined>();
  readonly #lastWritten = new LRUCache<string, Lane>({ max: MOST_CACHED_LANES });

  readonly #alarms = new Set<string>();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly duties: Duties,
    private readonly metrics: Metrics,
  ) {}

  request(notice: ReadyNotice): void {
    this.#batchFor(notice.lane).requests.push(notice);
  }

  /** Call only when the journal's row has left the lane. */
  release(lane: string, journal: string, seq: number): void {
    this.#batchFor(lane).releases.push([journal, seq]);
  }

  /** For a concurrency key that may have come free. */
  wake(lane: string, key: string): void {
    this.#batchFor(lane).keys.add(key);
  }

  /** Admits rows whose notices were lost. */
  look(lane: string): void {
    this.#batchFor(lane).look = true;
  }

  #batchFor(name: string): Batch {
    let batch = this.#batches.get(name);
    if (!batch) {
      if (!this.#batches.has(name)) this.duties.track('Admission', this.#serve(name));
      this.#batches.set(name, (batch = { requests: [], releases: [], keys: new Set(), look: false }));
    }
    return batch;
  }

  async #serve(name: string): Promise<void> {
    try {
      for (;;) {
        await nextTurn();
        const batch = this.#batches.get(name);
        if (!batch) return;
        this.#batches.set(name, undefined);
        let round: Round | undefined;
        while (!round) round = await this.#attempt(name, batch);
        this.duties.track('Publishing a step', Promise.all(round.steps.map((step) => this.bus.publishStep(step))));
        this.#observeStarts(name, round.steps);
        this.#lookAt(name, round.againAt);
      }
    } finally {
      this.#batches.delete(name);
    }
  }

  #observeStarts(name: string, steps: StepMessage[]): void {
    if (name === TEST_LANE) return;
    const labels = { workflow: this.metrics.workflow(name) };
    const now = Date.now();
    for (const { previous } of steps)
      if (previous?.seq === 0) this.metrics.startSeconds.observe(labels, (now - previous.at) / 1000);
  }

  #lookAt(name: string, time: number): void {
    const delay = time - Date.now();
    if (delay <= 0) return this.look(name);
    if (delay > LONGEST_ALARM_MS || this.#alarms.has(name)) return;
    this.#alarms.add(name);
    this.duties.later(delay, () => {
      this.#alarms.delete(name);
      this.look(name);
    });
  }

  /** Gives nothing when the lane was not as this process thought. */
  async #attempt(name: string, batch: Batch): Promise<Round | undefined> {
    const policy = policyOf(await this.catalog.settingsOf(name), this.config);
    const remembered = this.#lastWritten.get(name);
    this.#lastWritten.delete(name);
    const lane = remembered ?? Lane.from(await this.storage.cells.get(name));
    const round = new Round(this.storage, name, lane, policy, batch);
    await round.run();
    if (lane.changed) {
      const next = { version: randomUUID(), text: lane.toText() };
      if (!(await this.storage.cells.swap(name, lane.version, next, round.grantsKey))) return undefined;
      lane.version = next.version;
      lane.changed = false;
    } else if (remembered) {
      // Without a write, nothing has shown that the memory is current.
      return undefined;
    }
    this.#lastWritten.set(name, lane);
    return round;
  }
}
