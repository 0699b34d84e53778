import { expect, jest, test } from '@jest/globals';
import { Outage } from '@millrace/workflow';
import { eventually } from '../harness/client.ts';
import { call, set, waitForRequest } from '../harness/workflows.ts';
import { Rig } from './rig.ts';

const rig = new Rig();

test('with two orchestrators a flooded workflow keeps to its cap, and starves no other', async () => {
  const limits = { workflowConcurrency: 3, workerSlots: 4 };
  const { client } = await rig.startAll(limits);
  await rig.start('orchestrator', limits);
  const flooded = await client.publish([call('Call', `${rig.outside.url}/held`)]);
  const other = await client.publish([set('A', 'served')], { responseMode: 'lastNode' });
  await Promise.all(Array.from({ length: 40 }, () => flooded.send()));
  await eventually(async () => (await client.executionsOf(flooded.id, { status: 'running' })).length === 3);
  expect((await other.send()).body).toEqual({ v: 'served' });
  expect([rig.outside.calls.length, (await client.executionsOf(flooded.id, { status: 'new' })).length]).toEqual([
    3, 37,
  ]);
  rig.outside.release();
  await eventually(async () => (await client.executionsOf(flooded.id, { status: 'success' })).length === 40);
  expect(rig.outside.calls).toHaveLength(40);
});

test('a backlog is admitted oldest first', async () => {
  const { client } = await rig.startAll({ workflowConcurrency: 1 });
  const workflow = await client.publish([call('Call', `=${rig.outside.url}/held/{{ $json.body.n }}`)]);
  const numbers = [1, 2, 3, 4, 5, 6];
  for (const n of numbers) await workflow.send({ n });
  rig.outside.release();
  await rig.outside.called(numbers.length);
  expect(rig.outside.calls).toEqual(numbers.map((n) => `/held/${n}`));
});

test('a waiting execution holds no slot', async () => {
  const { client } = await rig.startAll({ workflowConcurrency: 1, workerSlots: 1 });
  const workflow = await client.publish([waitForRequest()]);
  for (let count = 0; count < 3; count++) await client.reaches((await workflow.send()).id, 'waiting');
  expect(await client.executionsOf(workflow.id, { status: 'waiting' })).toHaveLength(3);
});

test('an execution whose orchestrator dies between giving it a slot and publishing its step still runs', async () => {
  const { client, orchestrator } = await rig.startAll();
  jest.spyOn(orchestrator.bus, 'publishStep').mockRejectedValueOnce(new Outage('The process died'));
  const { id } = await (await client.publish([call('Call', rig.outside.url)])).send();
  await client.reaches(id, 'success');
  expect(rig.outside.calls).toHaveLength(1);
});
