import { setTimeout as sleep } from 'node:timers/promises';
import type { Documents } from '@millrace/storage';

/**
 * A process trusts what it has cached for this long after it last asked the store, and whoever changes something
 * waits as long before answering. So a change is in effect everywhere by then, with no list of processes and no NATS.
 */
const LEASE_MS = 60;
const RENEWED_AFTER_MS = 48;
/** Mends the case of a writer that died between its change and the new generation. */
const LONGEST_CACHE_MS = 120_000;

/** Owns a cache of things that people can edit, and replaces it when any of them changes. */
export class Freshness<Cache> {
  #cache: Cache;
  #cachedAt = performance.now();
  #generation: number | undefined;
  #askedAt = -Infinity;
  #asking: Promise<void> | undefined;

  constructor(
    private readonly documents: Documents,
    private readonly newCache: () => Cache,
  ) {
    this.#cache = newCache();
  }

  /** A cache that holds nothing older than the last answered change. */
  async cache(): Promise<Cache> {
    const now = performance.now();
    while (now - this.#askedAt >= LEASE_MS) await this.#ask();
    // Asking early keeps steady traffic from ever waiting. A failure shows when the lease runs out.
    if (now - this.#askedAt >= RENEWED_AFTER_MS && !this.#asking) this.#ask().catch(() => {});
    return this.#cache;
  }

  /** Call after a write. Resolves when every process sees it. */
  async announce(): Promise<void> {
    await this.documents.nextGeneration();
    await sleep(LEASE_MS + 2);
  }

  #ask(): Promise<void> {
    this.#asking ??= this.#readGeneration().finally(() => (this.#asking = undefined));
    return this.#asking;
  }

  async #readGeneration(): Promise<void> {
    const askedAt = performance.now();
    const generation = await this.documents.generation();
    if (generation !== this.#generation || askedAt - this.#cachedAt > LONGEST_CACHE_MS) {
      this.#cache = this.newCache();
      this.#cachedAt = askedAt;
      this.#generation = generation;
    }
    this.#askedAt = askedAt;
  }
}
