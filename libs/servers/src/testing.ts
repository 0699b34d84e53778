import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { StartedTestContainer } from 'testcontainers';
import type { Child } from './child.ts';
import { MINIO } from './minio.ts';
import { MONGO } from './mongo.ts';
import { NATS } from './nats.ts';
import { findProgram, run } from './program.ts';
import { freePort, prepareServer, type ServerKind, untilUsable } from './server.ts';

const ENGINE_LIMIT_MS = 10_000;

/** An empty server of the test's own. Its URL stays the same throughout. */
export interface TestServer {
  url: string;
  /** Where its data is, unless it runs in a container. */
  folder?: string;
  /** SIGKILL. It stays away until `restart` or `wipe`. */
  kill(): Promise<void>;
  /** Kills it if it runs, and resolves when it is back on the same data. */
  restart(): Promise<void>;
  /** Like `restart`, but it comes back empty. */
  wipe(): Promise<void>;
  /** Ends it, and removes its data. */
  stop(): Promise<void>;
}

interface Host {
  url: string;
  folder?: string;
  start(): Promise<void>;
  kill(): Promise<void>;
  erase(): Promise<void>;
}

async function asProcess(kind: ServerKind): Promise<Host> {
  const folder = await mkdtemp(join(tmpdir(), `millrace-${kind.program.name}-`));
  const server = await prepareServer(kind, folder, join(folder, 'server.log'));
  let child: Child | undefined;
  return {
    url: server.url,
    folder,
    start: () => server.ready((child = server.launch())),
    kill: async () => child?.kill(),
    erase: () => rm(folder, { recursive: true, force: true }),
  };
}

async function asContainer(kind: ServerKind): Promise<Host> {
  const { GenericContainer } = await import('testcontainers');
  // The same port inside and out: a replica set knows its member by that address.
  const port = await freePort();
  const definition = new GenericContainer(kind.image!)
    .withCommand(kind.arguments({ host: '0.0.0.0', port, folder: '/data/db' }))
    .withExposedPorts({ container: port, host: port });
  let container: StartedTestContainer | undefined;
  const docker = async (...command: string[]): Promise<void> => {
    if (container) await run('docker', [...command, container.getId()]);
  };
  return {
    url: kind.url(port),
    async start() {
      if (container) await docker('start');
      else container = await definition.start();
      await untilUsable(kind, port);
    },
    kill: () => docker('stop', '-t', '0'),
    async erase() {
      await docker('rm', '--volumes');
      container = undefined;
    },
  };
}

function engineAnswers(): Promise<boolean> {
  return run('docker', ['info'], { timeout: ENGINE_LIMIT_MS }).then(
    () => true,
    () => false,
  );
}

export async function startServer(kind: ServerKind): Promise<TestServer> {
  const host =
    kind.image && !findProgram(kind.program) && (await engineAnswers())
      ? await asContainer(kind)
      : await asProcess(kind);
  const stop = (): Promise<void> => host.kill().then(() => host.erase());
  await host.start();
  return {
    url: host.url,
    folder: host.folder,
    kill: () => host.kill(),
    restart: () => host.kill().then(() => host.start()),
    wipe: () => stop().then(() => host.start()),
    stop,
  };
}

/** The URL names no database. */
export const startMongo = (): Promise<TestServer> => startServer(MONGO);
export const startNats = (): Promise<TestServer> => startServer(NATS);
export const startMinio = (): Promise<TestServer> => startServer(MINIO);
export { MINIO_LOGIN } from './minio.ts';
export * from './data-stores.ts';
export * from './protocols.ts';
