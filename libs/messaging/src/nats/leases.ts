import type { JsMsg } from '@nats-io/jetstream';
import type { StepLease } from '../messages.ts';
import { REDELIVERY_PAUSE_MS } from '../strategy.ts';
import type { Link, Session } from './link.ts';
import { ACK_WAIT_MS } from './wire.ts';

const KEEP_ALIVE_MS = 1000;

export class Lease implements StepLease {
  readonly redelivered: boolean;
  /** When the server was last known to count the step as ours. */
  confirmedAt = performance.now();

  constructor(
    readonly message: JsMsg,
    readonly session: Session,
    private readonly link: Link,
  ) {
    this.redelivered = message.redelivered;
  }

  /** After a wipe the stream numbers from 1 again, so an old acknowledgement would delete a new step. */
  get isCurrent(): boolean {
    return this.link.session === this.session;
  }

  isHeld(): boolean {
    return this.isCurrent && performance.now() - this.confirmedAt < ACK_WAIT_MS;
  }
}

/** The steps that a worker has in hand, kept alive until they are settled. */
export class Leases {
  readonly #held = new Set<Lease>();
  readonly #timer = setInterval(() => void this.#keepAlive(), KEEP_ALIVE_MS).unref();

  constructor(private readonly link: Link) {}

  take(message: JsMsg, session: Session): Lease {
    const lease = new Lease(message, session, this.link);
    this.#held.add(lease);
    return lease;
  }

  settle(lease: Lease, committed: boolean): void {
    this.#held.delete(lease);
    if (!lease.isCurrent || lease.session.connection.isClosed()) return;
    if (committed) lease.message.ack();
    else lease.message.nak(REDELIVERY_PAUSE_MS);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  async #keepAlive(): Promise<void> {
    const sentAt = performance.now();
    const due = [...this.#held].filter((lease) => lease.isHeld() && sentAt - lease.confirmedAt > KEEP_ALIVE_MS / 2);
    if (due.length === 0) return;
    try {
      for (const { message } of due) message.working();
      await this.link.require().connection.flush();
      for (const lease of due) lease.confirmedAt = Math.max(lease.confirmedAt, sentAt);
    } catch {
      // Unconfirmed leases run out by themselves.
    }
  }
}
