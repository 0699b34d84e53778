import { expect, jest, test } from '@jest/globals';
import { Outage } from '@millrace/workflow';
import { type Client, eventually } from '../harness/client.ts';
import { call, called, fail, set, subWorkflow, waitForRequest } from '../harness/workflows.ts';
import { Rig } from './rig.ts';

const rig = new Rig();
const count = async (client: Client, status: string) =>
  (await client.api('GET', `/executions/count?status=${status}`)).body.count;
const finished = (client: Client, id: string) =>
  eventually(() => client.api('GET', `/operations/${id}`).then(({ body }) => body.status === 'finished' && body));

test('a bulk retry outlives its gateway, retries each event once, and leaves what has since succeeded', async () => {
  const { client, gateway } = await rig.startAll();
  const report = call('Call', `=${rig.outside.url}/{{ $('Hook').item.json.body.n }}`);
  const workflow = await client.publish([fail(), report]);
  const sent = await Promise.all(Array.from({ length: 30 }, (_, n) => workflow.send({ n })));
  await eventually(async () => (await count(client, 'error')) === 30);
  await workflow.change([set('Fail', 'mended'), report]);
  await client.api('POST', `/executions/${sent[0]!.id}/retry`, { usePublished: true });

  const request = { action: 'retry', filter: { status: ['error'] }, usePublished: true, ratePerSecond: 40 };
  expect((await client.api('POST', '/operations', { ...request, dryRun: true })).body).toEqual({ total: 29 });
  const { patch } = gateway.storage.executions;
  let patches = 0;
  jest
    .spyOn(gateway.storage.executions, 'patch')
    .mockImplementation((...given) =>
      ++patches > 15 ? Promise.reject(new Outage('The process died')) : patch(...given),
    );
  const { id } = (await client.api('POST', '/operations', request)).body;
  await eventually(() => patches >= 20);
  await gateway.stop();

  const other = (await rig.start('gateway')).client;
  expect(await finished(other, id)).toMatchObject({ total: 29, skipped: 0 });
  await eventually(async () => (await count(other, 'success')) === 30);
  expect([rig.outside.calls.length, new Set(rig.outside.calls).size]).toEqual([30, 30]);
  expect((await other.api('GET', '/executions/failures')).body.data).toEqual([]);
});

test('executions are stopped and deleted in bulk, and an operation can be canceled', async () => {
  const { client } = await rig.startAll();
  const workflow = await client.publish([waitForRequest()]);
  await Promise.all(Array.from({ length: 10 }, () => workflow.send()));
  await eventually(async () => (await count(client, 'waiting')) === 10);
  const start = async (action: string, status: string, more = {}) =>
    (await client.api('POST', '/operations', { action, filter: { status }, ...more })).body.id;

  const slow = await start('stop', 'waiting', { ratePerSecond: 0.001 });
  await eventually(async () => (await count(client, 'canceled')) === 1);
  expect((await client.api('POST', `/operations/${slow}/cancel`)).body.status).toBe('canceled');
  expect(await finished(client, await start('stop', 'waiting'))).toMatchObject({ total: 9, done: 9 });
  await eventually(async () => (await count(client, 'canceled')) === 10);
  expect(await finished(client, await start('delete', 'canceled'))).toMatchObject({ done: 10 });
  expect(await client.executionsOf(workflow.id)).toEqual([]);
});

test('a bulk delete spares what has failed since it began', async () => {
  const { client } = await rig.startAll();
  const older = await (await client.publish([waitForRequest()])).send();
  await client.reaches(older.id, 'waiting');
  const workflow = await client.publish([fail()]);
  for (let sent = 0; sent < 3; sent++) await client.reaches((await workflow.send()).id, 'error');
  const request = { action: 'delete', filter: { status: ['error', 'canceled'] }, ratePerSecond: 2 };
  const { id } = (await client.api('POST', '/operations', request)).body;
  await client.api('POST', `/executions/${older.id}/stop`);
  expect(await finished(client, id)).toMatchObject({ total: 3, done: 3 });
  expect(await count(client, 'canceled')).toBe(1);
});

test('a bulk stop reaches the open jobs of an execution that has ended', async () => {
  const { client } = await rig.startAll();
  const waiter = await client.save([called(), waitForRequest()]);
  const workflow = await client.publish([subWorkflow('Sub', waiter, { waitForSubWorkflow: false })]);
  const execution = await client.reaches((await workflow.send()).id, 'success');
  const { id } = (await client.api('POST', '/operations', { action: 'stop', filter: { status: 'success' } })).body;
  expect(await finished(client, id)).toMatchObject({ done: 1, skipped: 0 });
  await eventually(async () => (await client.api('DELETE', `/executions/${execution.id}`)).status === 200);
});
