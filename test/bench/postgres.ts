import { spawn } from 'node:child_process';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Child, freePort, LOOPBACK, run } from '@millrace/servers';
import pg from 'pg';
import { until } from '../lib/api.mjs';

const NOBODY = 65534;

/** An empty PostgreSQL, with the user and the database `postgres`. Resolves to its port. */
export async function startPostgres(held: AsyncDisposableStack): Promise<number> {
  const { stdout } = await run('pg_config', ['--bindir']).catch(() => {
    throw new Error('The baseline needs PostgreSQL. Install it, with pg_config on PATH');
  });
  const program = (name: string): string => join(stdout.trim(), name);
  const folder = await mkdtemp(join(tmpdir(), 'millrace-postgres-'));
  held.defer(() => rm(folder, { recursive: true }));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) await chown(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  await run(program('initdb'), ['--auth=trust', '--username=postgres', '--pgdata=.'], options);

  const port = await freePort();
  const settings = [`port=${port}`, `listen_addresses=${LOOPBACK}`, 'unix_socket_directories=', 'shared_buffers=1GB'];
  const args = ['-D', '.', ...settings.flatMap((setting) => ['-c', setting])];
  const server = new Child(spawn(program('postgres'), args, { ...options, stdio: 'ignore' }));
  held.defer(() => server.stop());
  await until('PostgreSQL is up', 60, () =>
    run(program('pg_isready'), ['-h', LOOPBACK, '-p', String(port)]).catch(() => false),
  );
  return port;
}

/** One with the table that the workload `postgres` inserts into. Every insert is synced. */
export async function startEventsDatabase(held: AsyncDisposableStack): Promise<number> {
  const port = await startPostgres(held);
  const client = new pg.Client({ host: LOOPBACK, port, user: 'postgres' });
  await client.connect();
  await client.query('CREATE TABLE events (n bigserial PRIMARY KEY, id integer, "to" text, body jsonb)');
  await client.end();
  return port;
}
