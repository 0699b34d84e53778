import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Child } from './child.ts';
import { type Program, provideProgram } from './program.ts';

export const LOOPBACK = '127.0.0.1';
/** MongoDB may have a journal to replay. */
const START_LIMIT_MS = 120_000;
const PROBE_PAUSE_MS = 50;

/** What differs between NATS and MongoDB. */
export interface ServerKind {
  program: Program;
  /** For tests, where there is a container engine. Its entry point takes the same arguments as the program. */
  image: string;
  arguments(place: { host: string; port: number; folder: string }): string[];
  url(port: number): string;
  /** Sets up what a new server lacks, and fails until the server can be used. */
  probe(port: number): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function untilUsable(kind: ServerKind, port: number, isRunning = (): boolean => true): Promise<void> {
  const deadline = Date.now() + START_LIMIT_MS;
  for (;;) {
    try {
      return await kind.probe(port);
    } catch (error) {
      if (!isRunning() || Date.now() > deadline) throw error;
      await sleep(PROBE_PAUSE_MS);
    }
  }
}

/** A server on a free loopback port. It can be launched again and again, at the same address and on the same data. */
export class LocalServer {
  readonly url: string;

  private constructor(
    private readonly kind: ServerKind,
    private readonly executable: string,
    private readonly port: number,
    private readonly folder: string,
    private readonly log: string,
  ) {
    this.url = kind.url(port);
  }

  static async prepare(kind: ServerKind, folder: string, log: string): Promise<LocalServer> {
    return new LocalServer(kind, await provideProgram(kind.program), await freePort(), folder, log);
  }

  launch(): Child {
    const { port, folder } = this;
    mkdirSync(folder, { recursive: true });
    const log = openSync(this.log, 'a');
    // In a process group of its own, so that a Ctrl-C does not end it before its clients.
    const process = spawn(this.executable, this.kind.arguments({ host: LOOPBACK, port, folder }), {
      detached: true,
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    return new Child(process);
  }

  async ready(child: Child): Promise<void> {
    try {
      await untilUsable(this.kind, this.port, () => child.running);
    } catch (cause) {
      const reason = child.running ? (cause as Error).message : await child.ended;
      throw new Error(`${basename(this.executable)} did not start (${reason}). Its log is ${this.log}`, { cause });
    }
  }
}
