import { Batcher } from '@millrace/concurrency';
import type { Payload } from '@millrace/journal';
import { fromBytes, toBytes } from '@millrace/journal';
import type { KeyEntry, Keys } from './ports.ts';

const KEPT_MS = 7 * 24 * 3_600_000;

/** What is known of the first event that came with an idempotency key. */
export interface FirstEvent {
  /** The id that it was to get. The key is stored first, so the execution may not exist yet. */
  journal: string;
  /** Stands for its body, when a repeat must have the same. */
  fingerprint?: string;
  /** Set when its execution has been deleted: the id that it had, and its answer unless that was a blob. */
  spent?: { execution: string; reply?: Payload };
}

/** Idempotency keys. They outlive their executions, so deleting history lets no event run twice. */
export class EventKeys {
  readonly #claims = new Batcher<KeyEntry, Uint8Array>((entries) => this.keys.claim(entries));

  constructor(private readonly keys: Keys) {}

  /** Gives the first event under that key, which may be this one. */
  async claim(id: string, event: FirstEvent): Promise<FirstEvent> {
    return fromBytes(
      await this.#claims.add({ id, bytes: toBytes(event), expiresAt: Date.now() + KEPT_MS }),
    ) as FirstEvent;
  }

  async get(id: string): Promise<FirstEvent | undefined> {
    const bytes = await this.keys.get(id);
    return bytes && (fromBytes(bytes) as FirstEvent);
  }

  static isKept(acceptedAt: number): boolean {
    return acceptedAt + KEPT_MS > Date.now();
  }

  /** Call before the execution is removed. */
  async spend(id: string, spent: NonNullable<FirstEvent['spent']>): Promise<void> {
    const event = await this.get(id);
    if (event && !event.spent) await this.keys.replace(id, toBytes({ ...event, spent }));
  }
}
