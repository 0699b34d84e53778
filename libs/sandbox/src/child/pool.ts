import type { Limits, Task } from '../protocol.ts';
import type { Cell } from './cell.ts';
import { IsolateCell } from './isolate-cell.ts';
import { PythonCell } from './python-cell.ts';

/** Most tasks take far less than a new isolate does, so a task waits this long for a busy one first. */
const PATIENCE_MS = 10;
const MOST_CELLS_OF_A_KEY = 256;
const MOST_IDLE_CELLS = 64;
const IDLE_MS = 60_000;
/** An idle isolate keeps its garbage, so they go sooner when the process is large. */
const IDLE_MS_WHEN_LARGE = 1000;

export interface Applicant {
  readonly task: Task;
  /** Never rejects. Disposes of the cell unless it is fit for another task. */
  runIn(cell: Cell): Promise<void>;
}

/** The cells of one guest and key, and the tasks that wait for one. */
interface Group {
  name: string;
  waiting: Applicant[];
  idle: Cell[];
  size: number;
  /** Fires when no task has started for a while. */
  stall: NodeJS.Timeout | undefined;
  isLoading: boolean;
}

/** Gives each task an isolate to itself, and keeps isolates warm for the next task of the same key. */
export class Pool {
  readonly #groups = new Map<string, Group>();
  /** The longest idle first. */
  readonly #idle = new Map<Cell, { group: Group; since: number }>();

  constructor(private readonly limits: Limits) {}

  admit(applicant: Applicant): void {
    const name = `${applicant.task.guest}:${applicant.task.key}`;
    let group = this.#groups.get(name);
    if (!group) {
      group = { name, waiting: [], idle: [], size: 0, stall: undefined, isLoading: false };
      this.#groups.set(name, group);
    }
    group.waiting.push(applicant);
    const cell = group.idle.pop();
    if (cell) {
      this.#idle.delete(cell);
      void this.#serve(group, cell);
    } else if (group.size === 0) this.#grow(group);
    else this.#watch(group);
  }

  /** Disposes of the cells that have been idle too long. */
  trim(): void {
    const isLarge = process.memoryUsage.rss() > this.limits.memoryMb * 2 ** 20;
    this.#evict(isLarge ? IDLE_MS_WHEN_LARGE : IDLE_MS);
  }

  #evict(idleMs: number): void {
    for (const [cell, { group, since }] of this.#idle) {
      if (this.#idle.size <= MOST_IDLE_CELLS && performance.now() - since < idleMs) return;
      this.#idle.delete(cell);
      group.idle.splice(group.idle.indexOf(cell), 1);
      cell.dispose();
      this.#shrink(group);
    }
  }

  async #serve(group: Group, cell: Cell): Promise<void> {
    while (group.waiting.length > 0 && !cell.isDisposed) {
      const applicant = group.waiting.shift()!;
      group.stall?.refresh();
      this.#watch(group);
      await applicant.runIn(cell);
    }
    if (cell.isDisposed) return this.#shrink(group);
    group.idle.push(cell);
    this.#idle.set(cell, { group, since: performance.now() });
    this.#evict(IDLE_MS);
  }

  #watch(group: Group): void {
    if (group.waiting.length === 0) return;
    group.stall ??= setTimeout(() => {
      group.stall = undefined;
      this.#grow(group);
    }, PATIENCE_MS);
  }

  #grow(group: Group): void {
    const [first] = group.waiting;
    if (!first || group.isLoading || group.size >= MOST_CELLS_OF_A_KEY) return;
    group.size++;
    group.isLoading = true;
    const { guest } = first.task;
    const cell = guest === 'python' ? new PythonCell(this.limits) : new IsolateCell(guest, this.limits.memoryMb);
    // A guest that cannot load ends the process, by an unhandled rejection.
    void cell.ready.then(() => {
      group.isLoading = false;
      return this.#serve(group, cell);
    });
  }

  #shrink(group: Group): void {
    group.size--;
    this.#grow(group);
    if (group.size === 0) this.#groups.delete(group.name);
  }
}
