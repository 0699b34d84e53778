import { callError } from './call-error.ts';

/** A timer overflows beyond this, and would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Ends a call when its time is up or its step is given up. Far cheaper than a combined `AbortSignal` for each call. */
export class Deadline {
  /** Set once the call has been cut off. */
  reason: Error | undefined;
  /** Stops whatever is in flight. */
  onCutOff: ((reason: Error) => void) | undefined;
  readonly #signal: AbortSignal;
  readonly #onAbort: () => void;
  readonly #timer: NodeJS.Timeout;

  constructor(ms: number, signal: AbortSignal, { origin }: URL, reject: (reason: Error) => void) {
    const cutOff = (reason: Error): void => {
      this.release();
      this.reason = reason;
      reject(reason);
      this.onCutOff?.(reason);
    };
    const expire = (): void => cutOff(callError('ETIMEDOUT', `The call to ${origin} took longer than ${ms} ms`));
    this.#onAbort = () => cutOff(signal.reason as Error);
    this.#signal = signal;
    this.#timer = setTimeout(expire, Math.min(ms, MAX_TIMER_MS));
    signal.addEventListener('abort', this.#onAbort);
  }

  release(): void {
    clearTimeout(this.#timer);
    this.#signal.removeEventListener('abort', this.#onAbort);
  }
}
