/** Limits the total weight of what runs at once. Work takes turns in order, and one piece always fits. */
export class Budget {
  #spent = 0;
  readonly #waiting: { weight: number; admit(): void }[] = [];

  constructor(private readonly most: number) {}

  async spend<T>(weight: number, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((admit) => {
      this.#waiting.push({ weight, admit });
      this.#admit();
    });
    try {
      return await work();
    } finally {
      this.#spent -= weight;
      this.#admit();
    }
  }

  #admit(): void {
    for (let next; (next = this.#waiting[0]) && (this.#spent === 0 || this.#spent + next.weight <= this.most);) {
      this.#spent += next.weight;
      this.#waiting.shift()!.admit();
    }
  }
}
