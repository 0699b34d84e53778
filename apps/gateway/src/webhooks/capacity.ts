/** So many requests are in hand, or so much of their bodies, that this one is refused. */
export class Overloaded extends Error {}

const ignore = (): void => {};

/** What all the requests of a gateway may take together. Slow senders pay for what they have sent, not announced. */
export class Capacity {
  #requests = 0;
  #bytes = 0;
  #lastInTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly mostRequests: number,
    private readonly mostBytes: number,
  ) {}

  /** Whatever this says, `leave` must follow. */
  enter(): boolean {
    return ++this.#requests <= this.mostRequests;
  }

  /** Whatever this says, the bytes are to be given back. */
  take(bytes: number): boolean {
    return (this.#bytes += bytes) <= this.mostBytes;
  }

  /** For work whose bytes are known only afterwards. One at a time passes the limit by one body at most. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#lastInTurn.then(work);
    this.#lastInTurn = done.then(ignore, ignore);
    return done;
  }

  leave(bytes: number): void {
    this.#requests--;
    this.#bytes -= bytes;
  }
}
