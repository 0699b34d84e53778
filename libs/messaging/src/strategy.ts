import { type CustomTransportStrategy, Server } from '@nestjs/microservices';
import { isObservable, lastValueFrom } from 'rxjs';
import { COMMITTED, Pattern, type StepLease, type StepMessage } from './messages.ts';

/** A step that was not committed comes again after this long. */
export const REDELIVERY_PAUSE_MS = 1000;

/** What the JetStream strategy and its in-process twin share: calling Nest's handlers, and counting steps in hand. */
export abstract class Strategy extends Server implements CustomTransportStrategy {
  #inHand = 0;
  #onFreeSlot: (() => void)[] = [];
  protected draining = false;

  constructor(private readonly slots: number) {
    super();
  }

  /** Stops taking steps, and resolves when those in hand are committed or given up. */
  async drain(): Promise<void> {
    this.draining = true;
    while (this.#inHand > 0) await this.slotFreed();
  }

  on(): never {
    throw new Error('This transport has no events');
  }

  unwrap(): never {
    throw new Error('This transport does not expose its client');
  }

  /** Gives what the handler returns, and throws what it throws. */
  async call(pattern: string, data: unknown, context?: unknown): Promise<unknown> {
    const handler = this.messageHandlers.get(pattern);
    if (!handler) throw new Error(`This process has no handler for "${pattern}"`);
    const result: unknown = await handler(data, context);
    return isObservable(result) ? lastValueFrom(result, { defaultValue: undefined }) : result;
  }

  protected get freeSlots(): number {
    return this.slots - this.#inHand;
  }

  protected slotFreed(): Promise<void> {
    return new Promise((resolve) => this.#onFreeSlot.push(resolve));
  }

  /** Runs a step in a slot. `settle` hears whether it may be acknowledged. */
  protected async work(step: StepMessage, lease: StepLease, settle: (committed: boolean) => void): Promise<void> {
    this.#inHand++;
    const answer = await this.call(Pattern.step, step, lease).catch(() => undefined);
    this.#inHand--;
    settle(answer === COMMITTED);
    if (this.#onFreeSlot.length > 0) for (const wake of this.#onFreeSlot.splice(0)) wake();
  }
}
