interface Waiting<In, Out> {
  input: In;
  resolve(output: Out): void;
  reject(error: unknown): void;
}

export interface BatchLimit<In> {
  /** A batch closes when the weights of its inputs would pass this. It always takes one. */
  most: number;
  weigh(input: In): number;
}

/** For work whose cost is mostly that of the batch, and not of its inputs. */
export interface Pace {
  /** The pause after a batch, for each input that it had beyond the first. */
  msPerInput: number;
  longestMs: number;
  /** So many inputs end the pause. */
  enough: number;
}

/**
 * Group commit: whatever arrives while one batch is being handled goes into the next. So a lone input waits for nothing,
 * and batches grow by themselves under load. With a pace, a large batch is followed by a pause, and they grow further.
 */
export class Batcher<In, Out = void> {
  #queue: Waiting<In, Out>[] = [];
  #busy = false;
  #pause: NodeJS.Timeout | undefined;

  /** `handle` gives one output for each input, or nothing when outputs are void. */
  constructor(
    private readonly handle: (inputs: In[]) => Promise<Out[] | void>,
    private readonly limit: BatchLimit<In> = { most: 1000, weigh: () => 1 },
    private readonly pace?: Pace,
  ) {}

  add(input: In): Promise<Out> {
    const output = new Promise<Out>((resolve, reject) => this.#queue.push({ input, resolve, reject }));
    if (!this.#busy || (this.#pause && this.#queue.length >= this.pace!.enough)) this.#goOn();
    return output;
  }

  #goOn(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    this.#busy = this.#queue.length > 0;
    if (this.#busy) setImmediate(() => void this.#drain());
  }

  async #drain(): Promise<void> {
    const batch = this.#take();
    try {
      const outputs = await this.handle(batch.map(({ input }) => input));
      batch.forEach((waiting, index) => waiting.resolve(outputs?.[index] as Out));
    } catch (error) {
      for (const waiting of batch) waiting.reject(error);
    }
    const { msPerInput = 0, longestMs = 0, enough = 0 } = this.pace ?? {};
    const pauseMs = Math.min(Math.floor(msPerInput * (batch.length - 1)), longestMs);
    if (pauseMs > 0 && this.#queue.length < enough) this.#pause = setTimeout(() => this.#goOn(), pauseMs);
    else this.#goOn();
  }

  #take(): Waiting<In, Out>[] {
    let weight = 0;
    const over = this.#queue.findIndex(({ input }) => (weight += this.limit.weigh(input)) > this.limit.most);
    return this.#queue.splice(0, over === -1 ? Infinity : Math.max(over, 1));
  }
}
