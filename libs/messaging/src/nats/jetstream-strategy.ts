import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@millrace/telemetry';
import type { Consumer, ConsumerMessages, JsMsg } from '@nats-io/jetstream';
import type { Msg, NatsConnection, Subscription } from '@nats-io/transport-node';
import { Pattern, type StepMessage } from '../messages.ts';
import { Strategy } from '../strategy.ts';
import { Leases } from './leases.ts';
import type { Link, Session } from './link.ts';
import { CONSUMER, decode, encode, STREAM, subjectOf } from './wire.ts';

const PULL_EXPIRES_MS = 2000;
const PULL_PAUSE_MS = 200;

/**
 * Nest's own NATS transport has no JetStream, and acknowledges nothing. This one pulls steps from a work queue, for
 * free slots only, and takes every other pattern from a plain subscription that all processes of a service share.
 */
export class JetStreamStrategy extends Strategy {
  readonly #leases: Leases;
  #subscriptions: Subscription[] = [];
  #pull: ConsumerMessages | undefined;

  constructor(
    private readonly link: Link,
    private readonly address: string,
    slots: number,
    private readonly log: Log,
  ) {
    super(slots);
    this.#leases = new Leases(link);
    link.on('down', () => this.#pull?.stop());
  }

  listen(callback: () => void): void {
    if (this.link.connection) this.#subscribe(this.link.connection);
    this.link.on('connection', (connection) => this.#subscribe(connection));
    if (this.messageHandlers.has(Pattern.step)) void this.#keepPulling();
    callback();
  }

  override drain(): Promise<void> {
    this.#pull?.stop();
    return super.drain();
  }

  close(): void {
    this.draining = true;
    this.#pull?.stop();
    this.#leases.close();
    for (const subscription of this.#subscriptions) subscription.unsubscribe();
  }

  #subscribe(connection: NatsConnection): void {
    const patterns = [...this.messageHandlers.keys()].filter((pattern) => pattern !== Pattern.step);
    this.#subscriptions = patterns.map((pattern) =>
      connection.subscribe(subjectOf(pattern, pattern === Pattern.reply ? this.address : undefined), {
        queue: 'millrace',
        callback: (error, message) =>
          void (error ? this.log.warn('A subscription failed', error) : this.#receive(pattern, message)),
      }),
    );
  }

  /** A request that fails gets no answer, so its sender tries again, perhaps with another process. */
  async #receive(pattern: string, message: Msg): Promise<void> {
    try {
      const answer = await this.call(pattern, decode(message.data));
      if (message.reply) message.respond(encode(answer));
    } catch (error) {
      this.log.warn(`A "${pattern}" message was not handled`, error);
    }
  }

  async #keepPulling(): Promise<void> {
    while (!this.draining) {
      try {
        const session = this.link.require();
        await this.link.setUp();
        await this.#pullDuring(session, await session.stream.consumers.get(STREAM, CONSUMER));
      } catch (error) {
        if (this.link.session && !this.draining) this.log.warn('Steps could not be pulled', error);
        await sleep(PULL_PAUSE_MS);
      }
    }
  }

  async #pullDuring(session: Session, consumer: Consumer): Promise<void> {
    while (!this.draining && this.link.session === session) {
      if (this.freeSlots <= 0) {
        await this.slotFreed();
        continue;
      }
      this.#pull = await consumer.fetch({ max_messages: this.freeSlots, expires: PULL_EXPIRES_MS });
      if (this.draining) this.#pull.stop();
      for await (const message of this.#pull) this.#start(message, session);
    }
  }

  #start(message: JsMsg, session: Session): void {
    const lease = this.#leases.take(message, session);
    const settle = (committed: boolean): void => this.#leases.settle(lease, committed);
    try {
      void this.work(decode(message.data) as StepMessage, lease, settle);
    } catch (error) {
      this.log.warn('A step is left for another worker', error);
      settle(false);
    }
  }
}
