export const ITEMS_BETWEEN_CHECKS = 16;
const BASE_MS = 250;
const MS_FOR_EACH_ITEM = 0.02;

/**
 * The time that one expression gets on the fast path. Each evaluation is bounded by the data, but one that reads all
 * items for every item is not. The items that are left go to the sandbox, which has limits.
 */
export class Allowance {
  #since = performance.now();
  #isSpent = false;

  isSpent(itemsDone: number): boolean {
    if (itemsDone % ITEMS_BETWEEN_CHECKS === 0) {
      this.#isSpent ||= performance.now() - this.#since > BASE_MS + itemsDone * MS_FOR_EACH_ITEM;
    }
    return this.#isSpent;
  }

  /** After a wait that was not the expression's doing. */
  renew(): void {
    this.#since = performance.now();
  }
}
