import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { startMongo, startNats } from '@millrace/servers/testing';
import { endedExecutions } from '../examples/clinic-events.ts';
import { ROOT, startMillrace } from '../harness/instance.ts';
import { until } from '../lib/api.mjs';

const INGEST = JSON.parse(readFileSync(join(ROOT, 'test/bench/workflows/ingest.json'), 'utf8'));

let mongo, nats;
beforeEach(async () => void ([mongo, nats] = await Promise.all([startMongo(), startNats()])));
afterEach(() => Promise.all([mongo.stop(), nats.stop()]));

const start = (role) => startMillrace([role], { ENCRYPTION_KEY: 'shared', MONGO_URL: mongo.url, NATS_URL: nats.url });
const statusOf = async ({ url }, path) => (await fetch(url + path)).status;

async function publishWebhook(gateway) {
  const url = `${gateway.url}/webhook/${(await gateway.api.deploy(INGEST))['@@PATH@@']}`;
  const body = JSON.stringify({ id: 1, member: { email: 'ada@example.com' } });
  return () => fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
}

test('a gateway alone accepts events, and they run when NATS and the other services come', async () => {
  await nats.kill();
  await using gateway = await start('gateway');
  expect(await statusOf(gateway, '/healthz/readiness')).toBe(200);
  expect((await gateway.api.call('GET', '/workflows')).data).toEqual([]);
  const post = await publishWebhook(gateway);
  expect((await post()).status).toBe(200);

  await nats.restart();
  await using orchestrator = await start('orchestrator');
  await using worker = await start('worker');
  expect(await endedExecutions(gateway)).toMatchObject([{ status: 'success' }]);
  for (const service of [gateway, worker, orchestrator]) {
    expect([await statusOf(service, '/healthz'), await statusOf(service, '/healthz/readiness')]).toEqual([200, 200]);
    expect(await service.stop()).toBe('exit code 0');
    expect(existsSync(service.file())).toBe(false);
  }
});

test('with the database away a gateway is alive, not ready, and answers 503', async () => {
  await using gateway = await start('gateway');
  const post = await publishWebhook(gateway);
  await mongo.kill();
  const [refusal, readiness] = await Promise.all([post(), statusOf(gateway, '/healthz/readiness')]);
  expect([refusal.status, readiness, await statusOf(gateway, '/healthz')]).toEqual([503, 503, 200]);
  expect(Number(refusal.headers.get('retry-after'))).toBeGreaterThan(0);

  await mongo.restart();
  await until('ready again', 60, async () => (await statusOf(gateway, '/healthz/readiness')) === 200);
  expect((await post()).status).toBe(200);
});
