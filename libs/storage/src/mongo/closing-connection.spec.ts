import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startMongo } from '@millrace/servers/testing';
import { openMongo } from '../index.ts';

let mongo;
beforeAll(async () => void (mongo = await startMongo()), 300_000);
afterAll(() => mongo.stop());

test('a write ends, whichever moment its connection drops at', async () => {
  const url = new URL(mongo.url);
  const target = { host: url.hostname, port: Number(url.port) };
  const open = new Set();
  const relay = createServer((near) => {
    const far = connect(target).on('error', () => near.destroy());
    near.on('error', () => {}).on('close', () => far.destroy());
    near.pipe(far).pipe(near);
    open.add(near);
  });
  await using _relay = relay;
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${relay.address().port}`;
  url.search = 'directConnection=true';
  const storage = await openMongo(url.href);
  const write = () =>
    storage.counters.add('writes', 1).then(
      () => 'written',
      () => 'failed',
    );

  const outcomes = [];
  for (let turns = 0; turns < 6; turns++) {
    while ((await write()) !== 'written');
    for (const socket of open) socket.destroy();
    for (let turn = 0; turn < turns; turn++) await nextTurn();
    outcomes.push(await write());
  }
  await storage.close();
  expect(outcomes).toContain('failed');
}, 30_000);
