import { once } from 'node:events';
import { join } from 'node:path';
import { MessageChannel, Worker } from 'node:worker_threads';
import { messageOf } from '@millrace/workflow';
import type { Limits, Turn, Wake } from '../protocol.ts';
import type { FromThread, ThreadData } from '../python/thread.ts';
import type { Cell, Tenant } from './cell.ts';

/** A thread with the Python interpreter in it. The interpreter blocks its thread, which must not be the child's own. */
export class PythonCell implements Cell {
  tenant: Tenant | undefined;
  isDisposed = false;
  readonly ready: Promise<void>;
  readonly #thread: Worker;
  /** Why the thread has ended. It cannot do so in the middle of a script. */
  #end: Turn | undefined;
  #onTurn: ((turn: Turn) => void) | undefined;

  constructor(limits: Limits) {
    const { port1: answers, port2 } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(4));
    const workerData: ThreadData = { limits, answers: port2, answered };
    // For the text of the items on their way in and out. The interpreter counts its own memory.
    const resourceLimits = { maxOldGenerationSizeMb: 4 * limits.memoryMb };
    this.#thread = new Worker(join(import.meta.dirname, 'python.mjs'), {
      workerData,
      transferList: [port2],
      resourceLimits,
    });
    // An interpreter that cannot load fails the task that needs it, and no other.
    this.ready = new Promise((resolve) => (this.#onTurn = () => resolve()));
    void once(this.#thread, 'exit')
      .then(() => 'its thread ended', messageOf)
      .then((cause) => this.#onTurn?.((this.#end = { failure: `Python could not run: ${cause}` })));
    this.#thread.on('message', (message: FromThread) => {
      if (!('read' in message)) return this.#onTurn?.(message);
      void this.tenant?.read(message.read).then((text) => {
        answers.postMessage(text);
        Atomics.store(answered, 0, 1);
        Atomics.notify(answered, 0);
      });
    });
  }

  turn([, work]: Wake): Promise<Turn> {
    if (this.#end) return Promise.resolve(this.#end);
    this.#thread.postMessage(work);
    return new Promise((resolve) => (this.#onTurn = resolve));
  }

  dispose(): void {
    this.isDisposed = true;
    void this.#thread.terminate();
  }
}
