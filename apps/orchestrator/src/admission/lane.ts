import type { Cell } from '@millrace/storage';

/** A journal's right to run. */
export interface Slot {
  /** The record after which the journal was admitted. */
  seq: number;
  at: number;
}

type StoredSlot = [journal: string, seq: number, at: number];

/** Who is admitted in one lane. The queue itself is the rows that name the lane. */
export class Lane {
  /** Whether it differs from what is stored under `version`. */
  changed = false;

  private constructor(
    public version: string | undefined,
    readonly slots: Map<string, Slot>,
    /** Some rows may be waiting, so a newcomer must not pass them. */
    private backlog: boolean,
  ) {}

  static from(stored: Cell | undefined): Lane {
    const [backlog, slots] = stored ? (JSON.parse(stored.text) as [boolean, StoredSlot[]]) : [false, []];
    return new Lane(stored?.version, new Map(slots.map(([journal, seq, at]) => [journal, { seq, at }])), backlog);
  }

  toText(): string {
    const slots = Array.from(this.slots, ([journal, { seq, at }]): StoredSlot => [journal, seq, at]);
    return JSON.stringify([this.backlog, slots]);
  }

  get hasBacklog(): boolean {
    return this.backlog;
  }

  set hasBacklog(value: boolean) {
    this.changed ||= value !== this.backlog;
    this.backlog = value;
  }

  /** A late release must not take away a slot that the journal has been given since. */
  release(journal: string, seq: number): void {
    if ((this.slots.get(journal)?.seq ?? Infinity) > seq) return;
    this.slots.delete(journal);
    this.changed = true;
  }

  admit(journal: string, seq: number, at: number): void {
    this.slots.set(journal, { seq, at });
    this.changed = true;
  }

  /** Tells whether the journal is admitted by this call. */
  request(journal: string, seq: number, at: number, capacity: number): boolean {
    const held = this.slots.get(journal);
    if (held && held.seq >= seq) return false;
    const fits = held !== undefined || (!this.backlog && this.slots.size < capacity);
    if (fits) this.admit(journal, seq, at);
    else this.hasBacklog = true;
    return fits;
  }
}
