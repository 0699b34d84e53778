/** Lets tasks run together, except that one may ask to be alone: it waits for the others, and later ones wait for it. */
export class Gate {
  #inside = 0;
  #closed: Promise<void> | undefined;
  #onEmpty: (() => void) | undefined;

  async together<T>(task: () => Promise<T>): Promise<T> {
    while (this.#closed) await this.#closed;
    this.#inside++;
    try {
      return await task();
    } finally {
      if (--this.#inside === 0) this.#onEmpty?.();
    }
  }

  async alone<T>(task: () => Promise<T>): Promise<T> {
    while (this.#closed) await this.#closed;
    const { promise, resolve: open } = Promise.withResolvers<void>();
    this.#closed = promise;
    try {
      if (this.#inside > 0) await new Promise<void>((resolve) => (this.#onEmpty = resolve));
      return await task();
    } finally {
      this.#closed = this.#onEmpty = undefined;
      open();
    }
  }
}
