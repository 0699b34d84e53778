import { messageOf } from '@millrace/workflow';
import { BLOCKING_CALL, type FromChild, type Limits, type Task, type Turn, type Wake } from '../protocol.ts';
import type { Cell, Tenant } from './cell.ts';
import type { Applicant } from './pool.ts';

/** How long an isolate gets to stop once it is disposed of. */
const GRACE_MS = 3000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Surroundings {
  limits: Limits;
  post(message: FromChild): void;
  /** Ends the process, once what was posted has been sent. */
  giveUp(): void;
  onEnd(id: number): void;
}

/** One task in the child: gives its guest turns until it has a result, and keeps its clock. */
export class TaskRun implements Applicant, Tenant {
  #cell: Cell | undefined;
  #isOver = false;
  /** Infinite while the guest waits for a read, as a slow store is not the script's fault. */
  #deadline = Infinity;
  #openCalls = 0;
  readonly #wakes: Wake[] = [];
  #onWake: (() => void) | undefined;
  #onRead: ((text: string) => void) | undefined;

  constructor(
    private readonly id: number,
    readonly task: Task,
    private readonly surroundings: Surroundings,
  ) {}

  get #timeoutMs(): number {
    const { codeTimeoutMs, expressionTimeoutMs } = this.surroundings.limits;
    return this.task.guest === 'expressions' ? expressionTimeoutMs : codeTimeoutMs;
  }

  async runIn(cell: Cell): Promise<void> {
    if (!this.#isOver) {
      this.#cell = cell;
      cell.tenant = this;
      try {
        this.#end({ type: 'done', task: this.id, text: await this.#converse(cell) });
        if (this.task.spoils) cell.dispose();
      } catch (thrown) {
        this.#stop(cell.isDisposed ? this.#outOfMemory() : messageOf(thrown));
      }
      cell.tenant = undefined;
    }
    this.surroundings.onEnd(this.id);
  }

  read(text: string): Promise<string> {
    if (this.#isOver) return Promise.resolve('{}');
    const leftMs = this.#deadline - performance.now();
    this.#deadline = Infinity;
    this.surroundings.post({ type: 'call', task: this.id, call: BLOCKING_CALL, text });
    return new Promise((resolve) => {
      this.#onRead = (answer) => {
        this.#onRead = undefined;
        this.#deadline = performance.now() + leftMs;
        resolve(answer);
      };
    });
  }

  answer(call: number, text: string): void {
    if (call === BLOCKING_CALL) return this.#onRead?.(text);
    this.#openCalls--;
    this.#wakes.push(['answer', text, call]);
    this.#onWake?.();
  }

  cancel(): void {
    this.#stop('It was cancelled');
  }

  checkClock(now: number): void {
    if (now < this.#deadline) return;
    if (this.#isOver) this.surroundings.giveUp();
    else this.#stop(`${this.#subject()} ran for more than ${this.#timeoutMs / 1000} s, which is its time limit`);
  }

  onBeyondControl(): void {
    this.#end({ type: 'failed', task: this.id, message: this.#outOfMemory() });
    this.surroundings.giveUp();
  }

  async #converse(cell: Cell): Promise<string> {
    this.#deadline = performance.now() + this.#timeoutMs;
    for (let wake: Wake = ['start', this.task.work]; ;) {
      const turn: Turn = await cell.turn(wake);
      if (turn.failure !== undefined) throw new Error(turn.failure);
      if (turn.result !== undefined) return turn.result;
      for (const { call, text } of turn.calls ?? []) {
        this.#openCalls++;
        this.surroundings.post({ type: 'call', task: this.id, call, text });
      }
      wake = this.#wakes.shift() ?? (await this.#nextWake(turn));
      // Expressions end a turn between items, so each item has the whole limit.
      if (this.task.guest === 'expressions') this.#deadline = performance.now() + this.#timeoutMs;
    }
  }

  async #nextWake({ wakeInMs }: Turn): Promise<Wake> {
    if (wakeInMs === undefined && this.#openCalls === 0)
      throw new Error('The code waits for a promise that nothing can settle');
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#onWake = resolve;
      if (wakeInMs !== undefined) timer = setTimeout(resolve, Math.min(wakeInMs, LONGEST_TIMER_MS));
    });
    clearTimeout(timer);
    return this.#wakes.shift() ?? ['timer'];
  }

  #stop(message: string): void {
    if (this.#isOver) return;
    this.#end({ type: 'failed', task: this.id, message });
    if (!this.#cell) return;
    this.#cell.dispose();
    this.#onRead?.('{}');
    this.#onWake?.();
    this.#deadline = performance.now() + GRACE_MS;
  }

  #end(message: FromChild): void {
    if (!this.#isOver) this.surroundings.post(message);
    this.#isOver = true;
  }

  #subject(): string {
    return this.task.guest === 'expressions' ? 'An expression' : 'The code';
  }

  #outOfMemory(): string {
    return `${this.#subject()} used more than ${this.surroundings.limits.memoryMb} MiB, which is its memory limit`;
  }
}
