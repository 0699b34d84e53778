import { decodeRecord, type JournalRecord, sidingOf } from '@millrace/journal';
import type { ReadyNotice, StepMessage } from '@millrace/messaging';
import type { Storage } from '@millrace/storage';
import type { Lane } from './lane.ts';
import type { Policy } from './policy.ts';

// A concurrency key is held by every unfinished row that has started or has a slot, so it lasts through waits. A row
// whose key is in use moves to the lane's siding, and comes back when it is among its key's first rows. Both moves are
// made before the lane's compare-and-set, so of two orchestrators that cross, one does its round again.

/** Rows that are read beyond what a rate allows, since those that have started already need no turn. */
const SPARE_ROWS = 16;

/** What has come for a lane since its last write. */
export interface Batch {
  requests: ReadyNotice[];
  releases: [journal: string, seq: number][];
  /** Concurrency keys that may have come free. */
  keys: Set<string>;
  /** Read the rows, even if the lane knows of no backlog. */
  look: boolean;
}

interface Candidate {
  journal: string;
  seq: number;
  key: string | undefined;
  record: JournalRecord | undefined;
}

/** Applies one batch to a lane in memory. Its steps may be published only if the lane is then written. */
export class Round {
  readonly steps: StepMessage[] = [];
  /** When more could be admitted without any slot being released. */
  againAt = Infinity;
  /** Until its row is next written, only its slot shows that a starter holds its key. So that must not be lost. */
  grantsKey = false;
  readonly #now = Date.now();

  constructor(
    private readonly storage: Storage,
    private readonly name: string,
    private readonly lane: Lane,
    private readonly policy: Policy,
    private readonly batch: Batch,
  ) {}

  async run(): Promise<void> {
    const { lane, batch, policy } = this;
    for (const [journal, seq] of batch.releases) {
      const key = lane.release(journal, seq)?.key;
      if (key) batch.keys.add(key);
    }
    if (batch.keys.size > 0) await this.#recallFromSiding();

    const newcomers = new Map<string, Candidate>();
    for (const { journal, seq, record } of batch.requests) {
      const held = lane.slots.get(journal);
      const candidate = { journal, seq, key: record.origin.key, record };
      if (!held) newcomers.set(journal, candidate);
      else if (held.seq < seq) this.#admit(candidate);
    }

    const free = policy.capacity - lane.slots.size;
    const readsRows = batch.look || lane.hasBacklog;
    if (free <= 0) return void (lane.hasBacklog = readsRows || newcomers.size > 0);
    const turns = policy.gapMs === 0 ? free : (this.#now - lane.nextStartAt(this.#now, policy.gapMs)) / policy.gapMs;
    const limit = Math.min(free, SPARE_ROWS + (turns > 0 ? Math.ceil(turns) : 0));
    const candidates = readsRows ? await this.#oldestRows(limit) : [...newcomers.values()];
    const mayHaveMore = readsRows ? candidates.length === limit : candidates.length > limit;
    const isThrough = this.#admitInOrder(await this.#passKeys(candidates.slice(0, limit)));
    lane.hasBacklog = mayHaveMore || !isThrough;
    if (!isThrough) this.againAt = lane.nextStartAt(this.#now, policy.gapMs);
    else if (mayHaveMore && lane.slots.size < policy.capacity) this.againAt = this.#now;
  }

  #admit({ journal, seq, key, record }: Candidate): void {
    this.lane.admit(journal, { seq, at: this.#now, key });
    this.grantsKey ||= key !== undefined && seq === 0;
    this.steps.push({ journal, seq: seq + 1, previous: record });
  }

  /** False when one may not start yet. Those behind it that have started already go on. */
  #admitInOrder(candidates: Candidate[]): boolean {
    let isThrough = true;
    for (const candidate of candidates) {
      if (candidate.seq > 0 || this.lane.takeStart(this.#now, this.policy.gapMs)) this.#admit(candidate);
      else isThrough = false;
    }
    return isThrough;
  }

  async #oldestRows(limit: number): Promise<Candidate[]> {
    const rows = await this.storage.executions.queued(this.name, [...this.lane.slots.keys()], limit);
    return rows.map(({ id, seq, key, start }) => ({
      journal: id,
      seq,
      key,
      record: seq === 0 ? decodeRecord(start) : undefined,
    }));
  }

  /** Gives the candidates that their keys allow, and moves the others to the siding. */
  async #passKeys(candidates: Candidate[]): Promise<Candidate[]> {
    const keyed = candidates.filter(({ key, seq }) => key !== undefined && seq === 0);
    if (keyed.length === 0) return candidates;
    const { perKey } = this.policy;
    const heads = await this.storage.heads([...new Set(keyed.map(({ key }) => key!))], perKey);
    const inSlots = Map.groupBy(this.lane.slots, ([, { key }]) => key);
    const allowed = new Set<string>();
    for (const [key, rows] of heads) {
      const holders = new Set([
        ...(inSlots.get(key) ?? []).map(([journal]) => journal),
        ...rows.filter(({ seq }) => seq > 0).map(({ id }) => id),
      ]);
      const next = rows.filter(({ id }) => !holders.has(id)).slice(0, Math.max(perKey - holders.size, 0));
      for (const { id } of next) allowed.add(id);
    }
    const blocked = new Set(keyed.filter(({ journal }) => !allowed.has(journal)));
    if (blocked.size === 0) return candidates;
    await this.storage.executions.move(
      Array.from(blocked, ({ journal }) => journal),
      this.name,
      sidingOf(this.name),
    );
    for (const { key } of blocked) this.batch.keys.add(key!);
    this.lane.changed = true;
    return candidates.filter((candidate) => !blocked.has(candidate));
  }

  async #recallFromSiding(): Promise<void> {
    const siding = sidingOf(this.name);
    const heads = await this.storage.heads([...this.batch.keys], this.policy.perKey);
    const due = [...heads.values()].flat().filter(({ lane }) => lane === siding);
    if (due.length === 0) return;
    await this.storage.executions.move(
      due.map(({ id }) => id),
      siding,
      this.name,
    );
    this.batch.look = true;
  }
}
