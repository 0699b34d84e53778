/** A background duty. One pass runs at a time, `intervalMs` after the last, or sooner when asked. */
export class Loop {
  #timer: NodeJS.Timeout | undefined;
  #nextAt = Infinity;
  #pass: Promise<void> | undefined;
  #stopped = true;

  constructor(
    private readonly intervalMs: number,
    private readonly pass: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  start(): void {
    this.#stopped = false;
    this.runBy(Date.now());
  }

  /** Has a pass start at that time, unless one is planned for earlier. */
  runBy(time: number): void {
    if (this.#stopped || time >= this.#nextAt) return;
    this.#nextAt = time;
    if (!this.#pass) this.#arm();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await this.#pass;
  }

  #arm(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.#pass = this.#run()), Math.max(0, this.#nextAt - Date.now()));
  }

  async #run(): Promise<void> {
    this.#nextAt = Infinity;
    // Yields first, so that the pass counts as running before it can ask for the next.
    await Promise.resolve().then(this.pass).catch(this.onError);
    this.#pass = undefined;
    this.#nextAt = Math.min(this.#nextAt, Date.now() + this.intervalMs);
    if (!this.#stopped) this.#arm();
  }
}
