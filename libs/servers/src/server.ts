import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Child } from './child.ts';
import { type Program, provideProgram } from './program.ts';

export const LOOPBACK = '127.0.0.1';
/** MongoDB may have a journal to replay. */
const START_LIMIT_MS = 120_000;
const PROBE_PAUSE_MS = 50;
const GREETING_LIMIT_MS = 2000;

export interface Place {
  host: string;
  port: number;
  folder: string;
}

/** What differs between servers. */
export interface ServerKind {
  program: Program;
  /** For tests, where there is a container engine. Its entry point takes the same arguments as the program. */
  image?: string;
  /** Makes what the server needs in a new folder. Gives the user or the environment to run it with. */
  prepare?(place: Place, executable: string): Promise<SpawnOptions | void>;
  arguments(place: Place): string[];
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

/** The probe of a server that speaks first. */
export async function untilGreeted(port: number): Promise<void> {
  const socket = connect(port, LOOPBACK);
  await once(socket, 'data', { signal: AbortSignal.timeout(GREETING_LIMIT_MS) }).finally(() => socket.destroy());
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
export interface LocalServer {
  url: string;
  launch(): Child;
  ready(child: Child): Promise<void>;
}

export async function prepareServer(kind: ServerKind, folder: string, logFile: string): Promise<LocalServer> {
  const executable = await provideProgram(kind.program);
  const port = await freePort();
  const options = await kind.prepare?.({ host: LOOPBACK, port, folder }, executable);
  return {
    url: kind.url(port),

    launch() {
      mkdirSync(folder, { recursive: true });
      const log = openSync(logFile, 'a');
      // In a process group of its own, so that a Ctrl-C does not end it before its clients.
      const process = spawn(executable, kind.arguments({ host: LOOPBACK, port, folder }), {
        ...options,
        detached: true,
        stdio: ['ignore', log, log],
      });
      closeSync(log);
      return new Child(process);
    },

    async ready(child) {
      try {
        await untilUsable(kind, port, () => child.running);
      } catch (cause) {
        const reason = child.running ? (cause as Error).message : await child.ended;
        throw new Error(`${basename(executable)} did not start (${reason}). Its log is ${logFile}`, { cause });
      }
    },
  };
}
