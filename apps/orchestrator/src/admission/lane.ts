import type { Cell } from '@millrace/storage';

/** Starts that a late timer has put off by up to this long are made up. */
const RATE_SLACK_MS = 50;

/** A journal's right to run. */
export interface Slot {
  /** The record after which the journal was admitted. */
  seq: number;
  at: number;
  key?: string;
}

type StoredSlot = [journal: string, seq: number, at: number, key?: string];
type StoredLane = [backlog: boolean, lastStartAt: number, slots: StoredSlot[]];

/** Who is admitted in one lane. The queue itself is the rows that name the lane. */
export class Lane {
  /** Whether it must be written over what is stored under `version`. */
  changed = false;

  private constructor(
    public version: string | undefined,
    readonly slots: Map<string, Slot>,
    /** Some rows may be waiting, so a newcomer must not pass them. */
    private backlog: boolean,
    /** Under a rate, the turn that the last start has used. */
    private lastStartAt: number,
  ) {}

  static from(stored: Cell | undefined): Lane {
    const [backlog, lastStartAt, slots] = stored ? (JSON.parse(stored.text) as StoredLane) : [false, 0, []];
    return new Lane(
      stored?.version,
      new Map(slots.map(([journal, seq, at, key]) => [journal, { seq, at, key }])),
      backlog,
      lastStartAt,
    );
  }

  toText(): string {
    const slots = Array.from(this.slots, ([journal, { seq, at, key }]): StoredSlot =>
      key ? [journal, seq, at, key] : [journal, seq, at],
    );
    return JSON.stringify([this.backlog, this.lastStartAt, slots] satisfies StoredLane);
  }

  get hasBacklog(): boolean {
    return this.backlog;
  }

  set hasBacklog(value: boolean) {
    this.changed ||= value !== this.backlog;
    this.backlog = value;
  }

  /** Gives the slot that is freed. A late release must not take away one that the journal has been given since. */
  release(journal: string, seq: number): Slot | undefined {
    const slot = this.slots.get(journal);
    if (!slot || slot.seq > seq) return undefined;
    this.slots.delete(journal);
    this.changed = true;
    return slot;
  }

  admit(journal: string, slot: Slot): void {
    this.slots.set(journal, slot);
    this.changed = true;
  }

  nextStartAt(now: number, gapMs: number): number {
    return Math.max(this.lastStartAt + gapMs, now - RATE_SLACK_MS);
  }

  /** Tells whether an execution may start now, when starts are to be `gapMs` apart. */
  takeStart(now: number, gapMs: number): boolean {
    if (gapMs === 0) return true;
    const turn = this.nextStartAt(now, gapMs);
    if (turn <= now) this.lastStartAt = turn;
    return turn <= now;
  }
}
