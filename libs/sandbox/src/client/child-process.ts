import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import { NodeError } from '@millrace/workflow';
import { outbox } from '../outbox.ts';
import { BLOCKING_CALL, type FromChild, HEARTBEAT_MS, type Limits, type Task, type ToChild } from '../protocol.ts';

/** Counted in beats and not in time, so that a pause of the worker itself is not held against the child. */
const MOST_SILENT_BEATS = 20;

/** A task, with what it needs from its node run. */
export interface Assignment extends Task {
  /** Gives an `Answer`. A rejection ends the task with that error. */
  answer(call: string, isBlocking: boolean): Promise<string>;
  signal?: AbortSignal;
}

/** The process ended during a task, which may or may not have caused it. */
export class Crash extends Error {}

interface Running {
  assignment: Assignment;
  resolve(text: string): void;
  reject(error: unknown): void;
}

/** One sandbox process, from its start to its end. */
export class Child {
  readonly ended: Promise<void>;
  readonly #process: ChildProcess;
  readonly #running = new Map<number, Running>();
  readonly #post = outbox<ToChild>((batch) => this.#process.send(batch, () => {}));
  #lastId = 0;
  #silentBeats = 0;
  #crash: Crash | undefined;

  constructor(directory: string, { memoryMb, expressionTimeoutMs, codeTimeoutMs }: Limits) {
    this.#process = fork(
      join(directory, 'child.mjs'),
      [JSON.stringify({ memoryMb, expressionTimeoutMs, codeTimeoutMs })],
      {
        env: { TZ: new Intl.DateTimeFormat().resolvedOptions().timeZone },
        execArgv: ['--no-node-snapshot'],
        serialization: 'advanced',
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      },
    );
    this.#process.on('message', (batch: FromChild[]) => {
      this.#silentBeats = 0;
      for (const message of batch) this.#receive(message);
    });
    const watch = setInterval(() => ++this.#silentBeats > MOST_SILENT_BEATS && this.kill(), HEARTBEAT_MS);
    this.ended = new Promise<string>((resolve) => {
      this.#process.on('error', ({ message }) => resolve(message));
      this.#process.on('close', (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then((cause) => {
      clearInterval(watch);
      this.#crash = new Crash(cause);
      for (const id of this.#running.keys()) this.#take(id)?.reject(this.#crash);
    });
  }

  get hasEnded(): boolean {
    return this.#crash !== undefined;
  }

  /** Gives the guest's report. Rejects with a `NodeError` when the task passed a limit, and may with a `Crash`. */
  async run(assignment: Assignment): Promise<string> {
    const { guest, key, spoils, work, signal } = assignment;
    signal?.throwIfAborted();
    const task = ++this.#lastId;
    const abort = (): void => this.#cancel(task, signal?.reason);
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) => {
        this.#running.set(task, { assignment, resolve, reject });
        this.#post({ type: 'run', task, guest, key, spoils, work });
      });
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  kill(): void {
    this.#process.kill('SIGKILL');
  }

  #receive(message: FromChild): void {
    switch (message.type) {
      case 'done':
        return this.#take(message.task)?.resolve(message.text);
      case 'failed':
        return this.#take(message.task)?.reject(new NodeError(message.message));
      case 'call': {
        const { task, call } = message;
        this.#running
          .get(task)
          ?.assignment.answer(message.text, call === BLOCKING_CALL)
          .then(
            (text) => this.#post({ type: 'answer', task, call, text }),
            (error: unknown) => this.#cancel(task, error),
          );
        return;
      }
      case 'alive':
        return;
    }
  }

  #cancel(task: number, error: unknown): void {
    this.#take(task)?.reject(error);
    this.#post({ type: 'cancel', task });
  }

  #take(task: number): Running | undefined {
    const running = this.#running.get(task);
    this.#running.delete(task);
    return running;
  }
}
