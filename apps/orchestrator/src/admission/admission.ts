import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CONFIG, type Config } from '@millrace/config';
import { decodeRecord } from '@millrace/journal';
import { Bus, type ReadyNotice, type StepMessage } from '@millrace/messaging';
import { Storage } from '@millrace/storage';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Duties } from '../duties.ts';
import { Lane } from './lane.ts';

const MOST_CACHED_LANES = 1000;

/** What has come for a lane since its last write. */
interface Batch {
  requests: ReadyNotice[];
  releases: [journal: string, seq: number][];
  /** Read the rows, even if the lane knows of no backlog. */
  look: boolean;
}

/**
 * Gives out each lane's slots, oldest first, with one compare-and-set for each batch.
 * Nothing here needs to succeed: a row waits until the backlog watch finds it, and a slot until the sweeper does.
 */
@Injectable()
export class Admission {
  /** Has an entry for each lane that is being written. */
  readonly #batches = new Map<string, Batch | undefined>();
  readonly #lastWritten = new LRUCache<string, Lane>({ max: MOST_CACHED_LANES });

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly storage: Storage,
    private readonly bus: Bus,
    private readonly duties: Duties,
  ) {}

  request(notice: ReadyNotice): void {
    this.#batchFor(notice.lane).requests.push(notice);
  }

  /** Call only when the journal's row has left the lane. */
  release(lane: string, journal: string, seq: number): void {
    this.#batchFor(lane).releases.push([journal, seq]);
  }

  /** Admits rows whose notices were lost. */
  look(lane: string): void {
    this.#batchFor(lane).look = true;
  }

  #batchFor(name: string): Batch {
    let batch = this.#batches.get(name);
    if (!batch) {
      if (!this.#batches.has(name)) this.duties.track('Admission', this.#serve(name));
      this.#batches.set(name, (batch = { requests: [], releases: [], look: false }));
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
        let steps: StepMessage[] | undefined;
        while (!steps) steps = await this.#attempt(name, batch);
        this.duties.track('Publishing a step', Promise.all(steps.map((step) => this.bus.publishStep(step))));
      }
    } finally {
      this.#batches.delete(name);
    }
  }

  /** Gives the steps to publish, or nothing when the lane was not as this process thought. */
  async #attempt(name: string, batch: Batch): Promise<StepMessage[] | undefined> {
    const remembered = this.#lastWritten.get(name);
    this.#lastWritten.delete(name);
    const lane = remembered ?? Lane.from(await this.storage.cells.get(name));
    const steps = await this.#apply(name, lane, batch);
    if (lane.changed) {
      const next = { version: randomUUID(), text: lane.toText() };
      if (!(await this.storage.cells.swap(name, lane.version, next))) return undefined;
      lane.version = next.version;
      lane.changed = false;
    } else if (remembered) {
      // Without a write, nothing has shown that the memory is current.
      return undefined;
    }
    this.#lastWritten.set(name, lane);
    return steps;
  }

  async #apply(name: string, lane: Lane, { requests, releases, look }: Batch): Promise<StepMessage[]> {
    const capacity = this.config.workflowConcurrency;
    const now = Date.now();
    const steps: StepMessage[] = [];
    for (const [journal, seq] of releases) lane.release(journal, seq);
    for (const { journal, seq, record } of requests) {
      if (lane.request(journal, seq, now, capacity)) steps.push({ journal, seq: seq + 1, previous: record });
    }
    const free = capacity - lane.slots.size;
    if (free > 0 && (look || lane.hasBacklog)) {
      const rows = await this.storage.executions.queued(name, [...lane.slots.keys()], free);
      for (const { id: journal, seq, start } of rows) {
        lane.admit(journal, seq, now);
        steps.push({ journal, seq: seq + 1, previous: seq === 0 ? decodeRecord(start) : undefined });
      }
      lane.hasBacklog = rows.length === free;
    } else if (look) {
      lane.hasBacklog = true;
    }
    return steps;
  }
}
