import { fromBytes, type Payload, toBytes } from '@millrace/journal';
import type { Keys } from './ports.ts';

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
  constructor(
    private readonly store: {
      keys: Keys;
      claim(id: string, value: FirstEvent, expiresAt: number): Promise<FirstEvent>;
    },
  ) {}

  /** Gives the first event under that key, which may be this one. */
  claim(id: string, event: FirstEvent): Promise<FirstEvent> {
    return this.store.claim(id, event, Date.now() + KEPT_MS);
  }

  async get(id: string): Promise<FirstEvent | undefined> {
    const bytes = await this.store.keys.get(id);
    return bytes && (fromBytes(bytes) as FirstEvent);
  }

  static isKept(acceptedAt: number): boolean {
    return acceptedAt + KEPT_MS > Date.now();
  }

  /** Call before the execution is removed. */
  async spend(id: string, spent: NonNullable<FirstEvent['spent']>): Promise<void> {
    const event = await this.get(id);
    if (event && !event.spent) await this.store.keys.replace(id, toBytes({ ...event, spent }));
  }
}
