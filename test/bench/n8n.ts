// n8n is fetched into the user's cache and run as a separate program. None of it is part of Millrace.
import { spawn } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Child, fetchProgram, freePort, LOOPBACK, type Program, run } from '@millrace/servers';
import { Api, until } from '../lib/api.mjs';
import { startPostgres } from './postgres.ts';

export const N8N_VERSION = '2.41.1';

const N8N: Program = {
  name: `n8n-${N8N_VERSION}`,
  executable: 'node_modules/n8n/bin/n8n',
  tools: ['npm'],
  async install(npm, folder) {
    const flags = ['--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--no-fund', '--loglevel=error'];
    await run(npm, ['install', '--prefix', folder, ...flags, `n8n@${N8N_VERSION}`, 'date-fns@2.30.0']);
    // Its AI nodes import this addon without needing it, and it is not compiled.
    await writeFile(join(folder, 'node_modules/sqlite3/lib/sqlite3.js'), '');
  },
  advice: 'The baseline needs npm and 2.3 GB of disk',
};

/** The fastest set-up found: PostgreSQL, and expressions in the main process. */
const TUNED = {
  NODE_ENV: 'production',
  N8N_EXPRESSION_ENGINE: 'legacy',
  DB_TYPE: 'postgresdb',
  DB_POSTGRESDB_HOST: LOOPBACK,
  DB_POSTGRESDB_USER: 'postgres',
  DB_POSTGRESDB_DATABASE: 'postgres',
  DB_POSTGRESDB_POOL_SIZE: '10',
};

/** Everything that would call out is off. */
const LOCAL = {
  GENERIC_TIMEZONE: 'UTC',
  N8N_HOST: LOOPBACK,
  N8N_LISTEN_ADDRESS: LOOPBACK,
  N8N_SECURE_COOKIE: 'false',
  N8N_DIAGNOSTICS_ENABLED: 'false',
  N8N_VERSION_NOTIFICATIONS_ENABLED: 'false',
  N8N_TEMPLATES_ENABLED: 'false',
  N8N_LICENSE_AUTO_RENEW_ENABLED: 'false',
  N8N_DYNAMIC_BANNERS_ENABLED: 'false',
  N8N_COMMUNITY_PACKAGES_ENABLED: 'false',
  N8N_VERIFIED_PACKAGES_ENABLED: 'false',
  N8N_DISABLED_MODULES: 'mcp-registry,community-packages',
};

async function createApiKey(url: string): Promise<string> {
  const owner = { email: 'owner@example.com', firstName: 'Bench', lastName: 'Owner', password: 'Loopback-only-1' };
  const headers: Record<string, string> = { 'content-type': 'application/json', 'browser-id': 'bench' };
  async function call(path: string, body?: object) {
    const request = body && { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(`${url}/rest${path}`, { headers, ...request });
    if (!response.ok) throw new Error(`n8n answered ${response.status} to ${path}`);
    headers.cookie = response.headers.getSetCookie()[0]?.split(';')[0] ?? headers.cookie ?? '';
    return (await response.json()).data;
  }
  await call('/owner/setup', owner);
  await call('/login', { emailOrLdapLoginId: owner.email, password: owner.password });
  const scopes = await call('/api-keys/scopes');
  return (await call('/api-keys', { label: 'bench', scopes, expiresAt: null })).rawApiKey;
}

export async function startN8n(held: AsyncDisposableStack): Promise<Api> {
  const databasePort = await startPostgres(held);
  const executable = await fetchProgram(N8N);
  const home = await mkdtemp(join(tmpdir(), 'millrace-n8n-'));
  held.defer(() => rm(home, { recursive: true }));
  const [port, brokerPort] = await Promise.all([freePort(), freePort()]);
  const place = {
    N8N_PORT: `${port}`,
    N8N_RUNNERS_BROKER_PORT: `${brokerPort}`,
    DB_POSTGRESDB_PORT: `${databasePort}`,
  };
  const env = { PATH: process.env.PATH, HOME: home, N8N_USER_FOLDER: home, ...TUNED, ...LOCAL, ...place };
  const spawned = spawn(process.execPath, [executable, 'start'], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const server = new Child(spawned);
  held.defer(() => server.stop());

  let output = '';
  for (const stream of [spawned.stdout, spawned.stderr]) stream.on('data', (chunk) => (output += chunk));
  await until('n8n is up', 300, () => output.includes('Editor is now accessible') || !server.running);
  if (!server.running) throw new Error(`n8n did not start\n${output}`);
  const url = `http://${LOOPBACK}:${port}`;
  return new Api(url, await createApiKey(url));
}
