import { Bus, Pattern, type StepMessage } from '@millrace/messaging';
import { Outage } from '@millrace/workflow';
import { clock, type Process } from './clock.ts';
import type { Faults } from './faults.ts';
import { copy, Receiver, Stream } from './stream.ts';

const ANSWER_TIMEOUT_MS = 2000;

/** Stands for NATS. */
export class Network {
  readonly stream: Stream;
  readonly buses: SimulatedBus[] = [];

  constructor(readonly faults: Faults) {
    this.stream = new Stream(faults, () => this.subscriber(Pattern.step));
  }

  subscriber(pattern: string, address?: string): Receiver | undefined {
    const listens = ({ strategy, address: own }: SimulatedBus) =>
      !strategy.process.isDead && strategy.getHandlers().has(pattern) && (address ?? own) === own;
    return this.faults.chance.pick(this.buses.filter(listens))?.strategy;
  }

  /** It arrives never, once or twice. */
  carry(where: string, to: Process | undefined, arrive: () => void): void {
    const { faults, stream } = this;
    if (stream.isDown || faults.strikes('drop', where)) return;
    clock.after(faults.latency(where), to, arrive);
    if (faults.strikes('duplicate', where)) clock.after(faults.chance.between(1, 2000), to, arrive);
  }
}

export class SimulatedBus extends Bus {
  readonly strategy: Receiver;

  constructor(
    private readonly network: Network,
    private readonly process: Process,
  ) {
    super();
    this.strategy = new Receiver(process);
    network.buses.push(this);
  }

  publishStep(step: StepMessage): Promise<void> {
    return this.#ask('publish', undefined, async () => this.network.stream.publish(copy(step)));
  }

  hasStep(journal: string, seq: number): Promise<boolean> {
    return this.#ask('hasStep', undefined, async () => this.network.stream.has(journal, seq));
  }

  async close(): Promise<void> {}

  protected emit(pattern: string, batch: unknown[], address?: string): void {
    const { network, process } = this;
    const receiver = network.subscriber(pattern, address);
    if (!network.faults.leaves(process, pattern) || !receiver) return;
    network.carry(`${process.name} ${pattern}`, receiver.process, () => void receiver.call(pattern, copy(batch)));
  }

  protected async request(pattern: string, batch: unknown[]): Promise<unknown> {
    const receiver = this.network.subscriber(pattern);
    if (!receiver) throw new Error('No responders');
    return this.#ask(pattern, receiver.process, () => receiver.call(pattern, copy(batch)));
  }

  #ask<T>(name: string, to: Process | undefined, answer: () => Promise<T>): Promise<T> {
    const { network, process } = this;
    const where = `${process.name} ${name}`;
    return new Promise((resolve, reject) => {
      if (!network.faults.leaves(process, name)) return;
      const timeoutMs = network.stream.isDown ? 0 : ANSWER_TIMEOUT_MS;
      const timeout = clock.after(timeoutMs, process, () => reject(new Outage('NATS did not answer')));
      network.carry(where, to, async () => {
        const result = await answer();
        if (to?.isDead) return;
        network.carry(`answer to ${where}`, process, () => {
          timeout.act = undefined;
          resolve(result);
        });
      });
    });
  }
}
