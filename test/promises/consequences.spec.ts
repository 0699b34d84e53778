import { expect, jest, test } from '@jest/globals';
import { Outage } from '@millrace/workflow';
import { eventually, outputOf } from '../harness/client.ts';
import { call, called, fail, node, set, subWorkflow, waitForRequest } from '../harness/workflows.ts';
import { counted, Rig } from './rig.ts';

const rig = new Rig();
const died = () => new Outage('The process died');
const resumeUrl = () => set('Url', '={{ $execution.resumeUrl }}');

test('a detached job is stored before the next step, and starts once', async () => {
  const { client, orchestrator } = await rig.startAll();
  const child = await client.save([called(), call('Call', `${rig.outside.url}/child`)]);
  const workflow = await client.publish([
    subWorkflow('Sub', child, { waitForSubWorkflow: false }),
    call('Call', `${rig.outside.url}/parent`),
  ]);
  const { insert } = orchestrator.storage.executions;
  let callsBefore: string[] | undefined;
  jest
    .spyOn(orchestrator.storage.executions, 'insert')
    .mockRejectedValueOnce(died())
    .mockImplementationOnce(async (rows) => {
      callsBefore = [...rig.outside.calls];
      await insert(rows);
      throw died();
    });
  const { id } = await workflow.send();
  await client.reaches(id, 'success');
  await eventually(async () => (await client.execution(id)).jobs[0].jobs[0]?.status === 'success');
  expect([callsBefore, rig.outside.calls.toSorted()]).toEqual([[], ['/child', '/parent']]);
  expect(await client.executionsOf(child)).toEqual([]);
});

test('a final status that is lost is written by the sweeper, and the error workflow still starts once', async () => {
  const { client, orchestrator } = await rig.startAll();
  const errorWorkflow = await client.save([node('Error', 'errorTrigger', 1)]);
  const workflow = await client.publish([fail()], { settings: { errorWorkflow } });
  const { advance } = orchestrator.storage.executions;
  let isLost = false;
  jest.spyOn(orchestrator.storage.executions, 'advance').mockImplementation(async (updates) => {
    if (isLost || !updates.some(({ status }) => status === 'error')) return advance(updates);
    isLost = true;
    throw died();
  });
  const { id } = await workflow.send();
  await client.reaches(id, 'error');
  expect(await client.executionsOf(errorWorkflow)).toMatchObject([{ parentId: id, mode: 'error', status: 'success' }]);
});

test('a timer that an orchestrator did not get to store still fires', async () => {
  const { client, orchestrator } = await rig.startAll();
  jest.spyOn(orchestrator.storage.timers, 'add').mockRejectedValueOnce(died());
  const { id } = await (await client.publish([node('Wait', 'wait', 1.1, { amount: 0.5 })])).send();
  expect((await client.reaches(id, 'success')).finished).toBe(true);
});

test('a stop is stored while no orchestrator runs, and no effect follows it', async () => {
  const { client } = await rig.start('gateway');
  const { id } = await (await client.publish([call('Call', rig.outside.url)])).send();
  expect((await client.api('POST', `/executions/${id}/stop`)).status).toBe(202);
  await rig.start('orchestrator');
  await rig.start('worker');
  await client.reaches(id, 'canceled');
  expect(rig.outside.calls).toEqual([]);
});

test('a stop wins against a result that comes after it', async () => {
  const { client, worker } = await rig.startAll();
  const workflow = await client.publish([call('A', `${rig.outside.url}/held`), call('B', `${rig.outside.url}/b`)]);
  const { id } = await workflow.send();
  await rig.outside.called(1);
  expect((await client.api('POST', `/executions/${id}/stop`)).body.status).toBe('canceled');
  rig.outside.release();
  await eventually(() => counted(worker, 'steps', 'lost'));
  expect([(await client.execution(id)).status, rig.outside.calls]).toEqual(['canceled', ['/held']]);
});

test('of resume requests that all find the execution waiting, only the one whose record wins gets 2xx', async () => {
  const { client, gateway } = await rig.startAll();
  const workflow = await client.publish([resumeUrl(), waitForRequest(), set('After', '={{ $json.body.n }}')], {
    responseMode: 'lastNode',
  });
  const { id, body } = await workflow.send();
  await client.reaches(id, 'waiting');
  const append = gateway.storage.append.bind(gateway.storage);
  const spy = jest.spyOn(gateway.storage, 'append');
  spy.mockImplementation((record) => eventually(() => spy.mock.calls.length === 3).then(() => append(record)));
  const answers = await Promise.all(['0', '1', '2'].map((n) => client.post(body.v, { n })));
  const statuses = answers.map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([200, 409, 409]);
  expect(outputOf(await client.reaches(id, 'success'), 'After')).toEqual([{ v: String(statuses.indexOf(200)) }]);
});

test('a resume whose gateway dies right after its record still goes on', async () => {
  const { client, gateway } = await rig.startAll();
  const { id, body } = await (
    await client.publish([resumeUrl(), waitForRequest()], { responseMode: 'lastNode' })
  ).send();
  await client.reaches(id, 'waiting');
  jest.spyOn(gateway.storage, 'advance').mockRejectedValue(died());
  expect((await client.post(body.v)).status).toBe(503);
  await client.reaches(id, 'success');
});

test('a callback that comes before the execution has reached its Wait is kept for it', async () => {
  const { client, gateway } = await rig.startAll();
  const workflow = await client.publish([
    call('Call', `=${rig.outside.url}/held?{{ encodeURIComponent($execution.resumeUrl) }}`),
    waitForRequest(),
  ]);
  const { id } = await workflow.send();
  await rig.outside.called(1);
  const looked = jest.spyOn(gateway.storage, 'lastRecord');
  const callback = client.post(decodeURIComponent(rig.outside.calls[0]!.split('?')[1]!));
  await eventually(() => looked.mock.calls.length > 1);
  rig.outside.release();
  expect((await callback).status).toBe(200);
  await client.reaches(id, 'success');
});

test('a late result does not bring back a deleted execution', async () => {
  const { client, worker } = await rig.startAll();
  const workflow = await client.publish([call('A', `${rig.outside.url}/held`), call('B', `${rig.outside.url}/b`)]);
  const { id } = await workflow.send();
  await rig.outside.called(1);
  await client.api('POST', `/executions/${id}/stop`);
  await client.api('DELETE', `/executions/${id}`);
  rig.outside.release();
  await eventually(() => counted(worker, 'steps', 'overtaken'));
  expect([await worker.storage.row(id), await worker.storage.lastRecord(id)]).toEqual([undefined, undefined]);
  expect(rig.outside.calls).toEqual(['/held']);
});
