import { type ChildProcess, spawn } from 'node:child_process';

/** Reads until this process closes the pipe by ending, however it ends. */
const WATCHDOG = 'read _; kill -KILL "$0"';
const STOP_LIMIT_MS = 30_000;

/** A process that never outlives this one, so that no orphan keeps a port or a database's lock. */
export class Child {
  readonly process: ChildProcess;
  /** How it ended. */
  readonly ended: Promise<string>;
  #running = true;

  constructor(process: ChildProcess) {
    this.process = process;
    this.ended = new Promise<string>((resolve) => {
      process.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
      // One that did start can fail to take a message, and still has its exit to come.
      process.on('error', (error) => process.pid ?? resolve(error.message));
    }).finally(() => (this.#running = false));
    if (process.pid === undefined) return;
    const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, String(process.pid)], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    process.on('exit', () => watchdog.kill('SIGKILL'));
  }

  get running(): boolean {
    return this.#running;
  }

  /** Asks it to end, and kills it if it has not in 30 s. */
  async stop(): Promise<void> {
    const limit = setTimeout(() => this.process.kill('SIGKILL'), STOP_LIMIT_MS);
    this.process.kill('SIGTERM');
    this.process.kill('SIGCONT');
    await this.ended;
    clearTimeout(limit);
  }

  async kill(): Promise<void> {
    this.process.kill('SIGKILL');
    await this.ended;
  }
}
