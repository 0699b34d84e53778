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

/**
 * Group commit: whatever arrives while one batch is being handled goes into the next. There is no timer, so a lone
 * input waits for nothing, and batches grow by themselves under load.
 */
export class Batcher<In, Out = void> {
  #queue: Waiting<In, Out>[] = [];
  #busy = false;

  /** `handle` gives one output for each input, or nothing when outputs are void. */
  constructor(
    private readonly handle: (inputs: In[]) => Promise<Out[] | void>,
    private readonly limit: BatchLimit<In> = { most: 1000, weigh: () => 1 },
  ) {}

  add(input: In): Promise<Out> {
    if (!this.#busy) {
      this.#busy = true;
      setImmediate(() => void this.#drain());
    }
    return new Promise((resolve, reject) => this.#queue.push({ input, resolve, reject }));
  }

  async #drain(): Promise<void> {
    const batch = this.#take();
    try {
      const outputs = await this.handle(batch.map(({ input }) => input));
      batch.forEach((waiting, index) => waiting.resolve(outputs?.[index] as Out));
    } catch (error) {
      for (const waiting of batch) waiting.reject(error);
    }
    if (this.#queue.length > 0) setImmediate(() => void this.#drain());
    else this.#busy = false;
  }

  #take(): Waiting<In, Out>[] {
    let weight = 0;
    const over = this.#queue.findIndex(({ input }) => (weight += this.limit.weigh(input)) > this.limit.most);
    return this.#queue.splice(0, over === -1 ? Infinity : Math.max(over, 1));
  }
}
