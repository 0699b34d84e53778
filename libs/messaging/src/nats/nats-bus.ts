import { Batcher } from '@millrace/concurrency';
import type { Log } from '@millrace/telemetry';
import { messageOf, Outage } from '@millrace/workflow';
import { headers } from '@nats-io/transport-node';
import { Bus } from '../bus.ts';
import type { StepMessage } from '../messages.ts';
import type { NatsSettings } from './connecting.ts';
import { JetStreamStrategy } from './jetstream-strategy.ts';
import { Link, type Session } from './link.ts';
import { decode, encode, STREAM, stepSubject, subjectOf } from './wire.ts';

export { examineNats, type NatsFacts } from './connecting.ts';

/** After this long the sender tries again, which is how it gets past an orchestrator that has died. */
const SHORTEST_PATIENCE_MS = 2000;
const LONGEST_PATIENCE_MS = 30_000;

/** The bus of a cluster. It is usable at once: while NATS is away, hints are dropped and the rest throws `Outage`. */
export class NatsBus extends Bus {
  readonly strategy: JetStreamStrategy;
  readonly #link: Link;
  readonly #steps = new Batcher<StepMessage>((steps) => this.#publish(steps));
  /** It follows how long answers take. Otherwise a slow store would get every commit again and again, and slow down more. */
  #patienceMs = SHORTEST_PATIENCE_MS;

  constructor(
    settings: NatsSettings,
    slots: number,
    private readonly log: Log,
  ) {
    super();
    this.#link = new Link(settings, log);
    this.strategy = new JetStreamStrategy(this.#link, this.address, slots, log);
  }

  /** See `Link.check`. */
  check(): Promise<void> {
    return this.#link.check();
  }

  get isConnected(): boolean {
    return this.#link.session !== undefined;
  }

  publishStep(step: StepMessage): Promise<void> {
    return this.#steps.add(step);
  }

  /** The stream takes one connection's messages in order, so its answer to the last stands for them all. */
  async #publish(steps: StepMessage[]): Promise<void> {
    const messages = steps.map((step) => ({ subject: stepSubject(step.journal, step.seq), data: encode(step) }));
    const last = messages.pop()!;
    await this.#withStream(({ connection, stream }) => {
      for (const { subject, data } of messages) {
        const id = headers();
        id.set('Nats-Msg-Id', subject);
        connection.publish(subject, data, { headers: id });
      }
      return stream.publish(last.subject, last.data, { msgID: last.subject });
    });
  }

  async hasStep(journal: string, seq: number): Promise<boolean> {
    const query = { last_by_subj: stepSubject(journal, seq) };
    return (await this.#withStream(({ manager }) => manager.streams.getMessage(STREAM, query))) !== null;
  }

  close(): Promise<void> {
    return this.#link.close();
  }

  protected emit(pattern: string, batch: unknown[], address?: string): void {
    try {
      this.#link.session?.connection.publish(subjectOf(pattern, address), encode(batch));
    } catch (error) {
      this.log.warn(`A "${pattern}" message was dropped`, error);
    }
  }

  protected async request(pattern: string, batch: unknown[], patienceMs?: number): Promise<unknown> {
    const { connection } = this.#link.require();
    const ask = async (timeout: number): Promise<unknown> =>
      decode((await connection.request(subjectOf(pattern), encode(batch), { timeout })).data);
    // Work that is slow by nature says nothing of how long a commit takes.
    if (patienceMs) return ask(patienceMs);
    const began = performance.now();
    try {
      return await ask(this.#patienceMs);
    } finally {
      this.#patienceMs = Math.min(
        Math.max(Math.round(2 * (performance.now() - began)), SHORTEST_PATIENCE_MS),
        LONGEST_PATIENCE_MS,
      );
    }
  }

  /** A first failure may mean that the stream is gone, so it is made again before a second try. */
  async #withStream<T>(use: (session: Session) => Promise<T>): Promise<T> {
    try {
      return await use(this.#link.require());
    } catch {
      try {
        await this.#link.setUp();
        return await use(this.#link.require());
      } catch (cause) {
        throw new Outage(`JetStream failed: ${messageOf(cause)}`, { cause });
      }
    }
  }
}
