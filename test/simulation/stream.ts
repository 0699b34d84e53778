import { AsyncLocalStorage } from 'node:async_hooks';
import { fromBytes, recordId, toBytes } from '@millrace/journal';
import { REDELIVERY_PAUSE_MS, type StepLease, type StepMessage, Strategy } from '@millrace/messaging';
import { clock, type Process } from './clock.ts';
import type { Faults } from './faults.ts';

// As the real stream is set up.
const ACK_WAIT_MS = 7000;
const KEEP_ALIVE_MS = 1000;
const DUPLICATE_WINDOW_MS = 5000;

export const copy = <T>(message: T): T => fromBytes(toBytes(message)) as T;

/** The step that the running code works on, and when its worker got it. */
export const delivery = new AsyncLocalStorage<{ journal: string; step: string; at: number }>();

interface Message {
  step: StepMessage;
  deliveries: number;
}

export class Receiver extends Strategy {
  constructor(readonly process: Process) {
    super(Infinity);
  }

  listen(): void {}

  close(): void {}

  take(step: StepMessage, lease: StepLease, settle: (committed: boolean) => void): void {
    const taken = { journal: step.journal, step: recordId(step.journal, step.seq), at: clock.now };
    void delivery.run(taken, () => this.work(step, lease, settle));
  }
}

/** A work queue that behaves as JetStream does: leases, redelivery, a window for duplicates, and no disk. */
export class Stream {
  readonly messages = new Set<Message>();
  /** All that was ever sent to it. */
  readonly published: StepMessage[] = [];
  readonly #publishedAt = new Map<string, number>();
  #session = 0;
  #downUntil = 0;

  constructor(
    private readonly faults: Faults,
    private readonly anyWorker: () => Receiver | undefined,
  ) {}

  get isDown(): boolean {
    return clock.now < this.#downUntil;
  }

  has(journal: string, seq: number): boolean {
    return this.messages.values().some(({ step }) => step.journal === journal && step.seq === seq);
  }

  publish(step: StepMessage): void {
    const { faults } = this;
    const id = recordId(step.journal, step.seq);
    this.published.push(step);
    if (clock.now - (this.#publishedAt.get(id) ?? -Infinity) < DUPLICATE_WINDOW_MS) return;
    this.#publishedAt.set(id, clock.now);
    this.#add(step);
    if (faults.strikes('duplicate', id)) clock.after(faults.chance.between(0, 2000), undefined, () => this.#add(step));
    if (faults.strikes('wipe', id)) clock.after(faults.chance.between(0, 20), undefined, () => this.#wipe());
  }

  #wipe(): void {
    this.messages.clear();
    this.#publishedAt.clear();
    this.#session++;
    this.#downUntil = clock.now + this.faults.chance.pick([1, 300, 1500]);
  }

  #add(step: StepMessage): void {
    const message = { step, deliveries: 0 };
    this.messages.add(message);
    this.#deliver(message);
  }

  #deliver(message: Message): void {
    if (!this.messages.has(message)) return;
    const worker = this.anyWorker();
    if (!worker || this.isDown) return void clock.after(200, undefined, () => this.#deliver(message));
    const { faults } = this;
    const { process } = worker;
    const where = `${process.name} step ${recordId(message.step.journal, message.step.seq)}`;
    const [session, turn] = [this.#session, ++message.deliveries];
    let confirmedAt = clock.now;
    let isSettled = false;

    const isHeld = () => session === this.#session && clock.now - confirmedAt < ACK_WAIT_MS;
    const again = () => void (message.deliveries === turn && this.#deliver(message));
    const expire = (): void =>
      isHeld() ? void clock.after(confirmedAt + ACK_WAIT_MS - clock.now, undefined, expire) : again();
    const keepAlive = (): void => {
      if (isSettled || !isHeld()) return;
      confirmedAt = clock.now;
      clock.after(KEEP_ALIVE_MS, process, keepAlive);
    };
    const settle = (committed: boolean): void => {
      isSettled = true;
      if (!faults.leaves(process, 'ack') || faults.strikes('drop', `${where} ack`)) return;
      if (committed) clock.after(faults.latency(where), undefined, () => this.messages.delete(message));
      else clock.after(REDELIVERY_PAUSE_MS, undefined, again);
    };

    expire();
    if (faults.strikes('drop', where)) return;
    clock.after(faults.latency(where), process, () => {
      faults.note(where);
      keepAlive();
      worker.take(copy(message.step), { redelivered: turn > 1, isHeld }, settle);
    });
  }
}
