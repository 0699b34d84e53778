/** A costly figure rests this many times as long as it took to read. */
const REST_FACTOR = 20;
const FRESH_MS = 1000;
/** How long a caller waits for a new reading when there is an earlier one. */
const PATIENCE_MS = 250;

/** A figure that is read on demand, but never so often or so slowly that asking for it does harm. */
export class Sampler<T> {
  #latest: Promise<T> | undefined;
  #reading: Promise<T> | undefined;
  #freshUntil = 0;

  constructor(private readonly read: () => Promise<T>) {}

  /** Rejects when the latest reading has failed. */
  async get(): Promise<T> {
    if (Date.now() < this.#freshUntil) return this.#latest!;
    const reading = (this.#reading ??= this.#refresh());
    const earlier = this.#latest;
    if (!earlier) return reading;
    return Promise.race([
      reading,
      new Promise((resolve) => setTimeout(resolve, PATIENCE_MS).unref()).then(() => earlier),
    ]);
  }

  async #refresh(): Promise<T> {
    const began = Date.now();
    const reading = this.read();
    const isRead = await reading.then(
      () => true,
      () => false,
    );
    this.#freshUntil = Date.now() + Math.max(FRESH_MS, isRead ? REST_FACTOR * (Date.now() - began) : 0);
    this.#reading = undefined;
    return (this.#latest = reading);
  }
}
