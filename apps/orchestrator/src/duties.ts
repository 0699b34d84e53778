import { Loop } from '@millrace/concurrency';
import { Log } from '@millrace/telemetry';
import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';

/** An orchestrator's work in the background. What fails there is logged, and a later pass mends it. */
@Injectable()
export class Duties implements OnApplicationBootstrap, BeforeApplicationShutdown {
  readonly #loops: Loop[] = [];
  readonly #inHand = new Set<Promise<unknown>>();
  #isStopping = false;

  constructor(private readonly log: Log) {}

  every(intervalMs: number, name: string, pass: () => Promise<void>): Loop {
    const loop = new Loop(intervalMs, pass, (error) => this.log.warn(`${name} failed`, error));
    this.#loops.push(loop);
    return loop;
  }

  /** For work that nobody waits for, except a shutdown. */
  track(name: string, work: Promise<unknown>): void {
    const done = (): void => void this.#inHand.delete(tracked);
    const tracked = work.then(done, (error: unknown) => {
      this.log.warn(`${name} failed`, error);
      done();
    });
    this.#inHand.add(tracked);
  }

  /** Dropped when the orchestrator stops first. */
  later(delayMs: number, act: () => void): void {
    setTimeout(() => this.#isStopping || act(), delayMs).unref();
  }

  onApplicationBootstrap(): void {
    for (const loop of this.#loops) loop.start();
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.#isStopping = true;
    await Promise.all(this.#loops.map((loop) => loop.stop()));
    while (this.#inHand.size > 0) await Promise.all(this.#inHand);
  }
}
