import { Bus } from './bus.ts';
import type { StepMessage } from './messages.ts';
import { REDELIVERY_PAUSE_MS, Strategy } from './strategy.ts';

function keyOf(journal: string, seq: number): string {
  return `${journal}:${seq}`;
}

/** The work queue, in memory. Like NATS it may lose everything, and the sweeper rebuilds it. */
class InProcessStrategy extends Strategy {
  readonly #unacknowledged = new Set<string>();
  #waiting: { step: StepMessage; redelivered: boolean }[] = [];
  #listening = false;
  #scheduled = false;

  listen(callback: () => void): void {
    this.#listening = true;
    this.#schedule();
    callback();
  }

  close(): void {
    this.#listening = false;
  }

  has(journal: string, seq: number): boolean {
    return this.#unacknowledged.has(keyOf(journal, seq));
  }

  add(step: StepMessage): void {
    if (this.has(step.journal, step.seq)) return;
    this.#unacknowledged.add(keyOf(step.journal, step.seq));
    this.#enqueue(step, false);
  }

  #enqueue(step: StepMessage, redelivered: boolean): void {
    this.#waiting.push({ step, redelivered });
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled || this.#waiting.length === 0) return;
    this.#scheduled = true;
    setImmediate(() => this.#deliver());
  }

  #deliver(): void {
    this.#scheduled = false;
    if (!this.#listening || this.draining) return;
    for (const { step, redelivered } of this.#waiting.splice(0, this.freeSlots)) {
      void this.work(step, { redelivered, isHeld: () => true }, (committed) => {
        if (committed) this.#unacknowledged.delete(keyOf(step.journal, step.seq));
        else setTimeout(() => this.#enqueue(step, true), REDELIVERY_PAUSE_MS).unref();
        this.#schedule();
      });
    }
  }
}

/** The bus of the embedded mode. Messages never change, so they are passed without a copy. */
export class InProcessBus extends Bus {
  readonly strategy: InProcessStrategy;
  readonly isConnected = true;

  constructor(slots: number) {
    super();
    this.strategy = new InProcessStrategy(slots);
  }

  async publishStep(step: StepMessage): Promise<void> {
    this.strategy.add(step);
  }

  async hasStep(journal: string, seq: number): Promise<boolean> {
    return this.strategy.has(journal, seq);
  }

  async close(): Promise<void> {
    this.strategy.close();
  }

  protected emit(pattern: string, batch: unknown[], address = this.address): void {
    if (address === this.address) this.strategy.call(pattern, batch).catch(() => {});
  }

  protected request(pattern: string, batch: unknown[]): Promise<unknown> {
    return this.strategy.call(pattern, batch);
  }
}
