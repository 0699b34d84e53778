import { Loop } from '@millrace/concurrency';
import { CONFIG, type Config } from '@millrace/config';
import { decodeReply, type Payload, unseal } from '@millrace/journal';
import type { ReplyNotice } from '@millrace/messaging';
import type { Reply } from '@millrace/node-kit';
import { Storage } from '@millrace/storage';
import { Log } from '@millrace/telemetry';
import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import type { Exchange } from './exchange.ts';
import { refusal } from './refusals.ts';

const LOOK_INTERVAL_MS = 500;
/** A notice that has not come by then may be lost. */
const SUSPECT_AFTER_MS = 1000;

interface Held {
  journal: string;
  /** The record that brought the request. */
  seq: number;
  /** The last record that is known not to answer it. */
  seen: number;
  since: number;
  /** The request and its repeats. */
  exchanges: Exchange[];
  reply: PromiseWithResolvers<Reply>;
}

const keyOf = (journal: string, seq: number): string => `${journal}:${seq}`;

/** Requests that wait for their workflow to answer. The reply comes as a notice, or else is read from the journal. */
@Injectable()
export class HeldRequests implements OnApplicationBootstrap, OnApplicationShutdown {
  readonly #held = new Map<string, Held>();
  readonly #loop: Loop;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly storage: Storage,
    log: Log,
  ) {
    const onError = (error: unknown): void => log.warn('Replies could not be read from the database', error);
    this.#loop = new Loop(LOOK_INTERVAL_MS, () => this.#look(), onError);
  }

  onApplicationBootstrap(): void {
    this.#loop.start();
  }

  onApplicationShutdown(): Promise<void> {
    return this.#loop.stop();
  }

  /** Call when the record `seq` has won. */
  hold(exchange: Exchange, journal: string, seq: number): Promise<Reply> {
    return this.#join(exchange, journal, seq).reply.promise;
  }

  /** For a repeat of an execution's first request, which may have had its answer long ago. */
  holdRepeat(exchange: Exchange, journal: string): Promise<Reply> {
    const held = this.#join(exchange, journal, 0);
    // The next look tries again.
    if (held.exchanges.length === 1) this.#readJournal(held).catch(() => {});
    return held.reply.promise;
  }

  async deliver({ journal, seq, content }: ReplyNotice): Promise<void> {
    const held = this.#held.get(keyOf(journal, seq));
    if (held) await this.#answerWith(held, content);
  }

  /** Their executions go on. */
  giveUpAll(): void {
    for (const held of this.#held.values()) this.#giveUp(held);
  }

  #join(exchange: Exchange, journal: string, seq: number): Held {
    const key = keyOf(journal, seq);
    let held = this.#held.get(key);
    if (held) held.exchanges.push(exchange);
    else
      this.#held.set(
        key,
        (held = { journal, seq, seen: seq, since: Date.now(), exchanges: [exchange], reply: Promise.withResolvers() }),
      );
    return held;
  }

  #settle(held: Held, reply: Reply): void {
    const key = keyOf(held.journal, held.seq);
    if (this.#held.get(key) === held) this.#held.delete(key);
    held.reply.resolve(reply);
  }

  #giveUp(held: Held): void {
    this.#settle(held, refusal(504, 'The workflow has not answered yet. The event is stored, and it goes on'));
  }

  async #answerWith(held: Held, content: Payload): Promise<void> {
    this.#settle(held, decodeReply(await unseal(content, this.storage.blobs(held.journal))));
  }

  async #look(): Promise<void> {
    const now = Date.now();
    const checks: Promise<void>[] = [];
    for (const held of this.#held.values()) {
      const age = now - held.since;
      held.exchanges = held.exchanges.filter(({ isAbandoned }) => !isAbandoned);
      if (held.exchanges.length === 0 || age > this.config.answerTimeoutSeconds * 1000) this.#giveUp(held);
      else if (age > SUSPECT_AFTER_MS) checks.push(this.#readJournal(held));
    }
    await Promise.all(checks);
  }

  async #readJournal(held: Held): Promise<void> {
    const { journal } = held;
    if (!(await this.storage.hasRecord(journal, held.seen + 1))) return;
    const last = await this.storage.lastRecord(journal);
    if (last?.request?.seq === held.seq) return void (held.seen = last.seq);
    const content = await this.storage.replyTo(journal, held.seq, held.seen);
    if (content) return this.#answerWith(held, content);
    this.#settle(held, refusal(202, 'The event is stored, and the workflow has no answer for this request'));
  }
}
