import { expect, jest, test } from '@jest/globals';
import { ExecutionIds } from '@millrace/journal';
import { Outage } from '@millrace/workflow';
import { eventually, outputOf } from '../harness/client.ts';
import { call, called, set, subWorkflow, chain } from '../harness/workflows.ts';
import { Rig } from './rig.ts';

const rig = new Rig();

test('events are accepted while NATS and every other service are down, and run when they are back', async () => {
  await rig.nats.kill();
  const { client } = await rig.start('gateway');
  const workflow = await client.publish([set('A', '={{ $json.body.n }}')]);
  const { status, id } = await workflow.send({ n: 'kept' });
  expect([status, (await fetch(`${client.url}/healthz/readiness`)).status]).toEqual([200, 200]);
  await rig.start('orchestrator');
  await rig.start('worker');
  await rig.nats.wipe();
  expect(outputOf(await client.reaches(id, 'success'), 'A')).toEqual([{ v: 'kept' }]);
});

test('with the database away a sender gets 503 and Retry-After, until it is back', async () => {
  const { client } = await rig.startAll();
  const workflow = await client.publish([]);
  await rig.mongo.kill();
  const [refused, readiness] = await Promise.all([workflow.send(), fetch(`${client.url}/healthz/readiness`)]);
  await rig.mongo.restart();
  expect([refused.status, refused.headers.get('retry-after'), readiness.status]).toEqual([503, '2', 503]);
  const accepted = await eventually(() => workflow.send().then((answer) => answer.status === 200 && answer));
  await client.reaches(accepted.id, 'success');
});

test('an insert whose outcome is unknown is repeated under the same id', async () => {
  const { client, gateway } = await rig.startAll();
  const workflow = await client.publish([]);
  const { insert } = gateway.storage.executions;
  const spy = jest.spyOn(gateway.storage.executions, 'insert').mockImplementationOnce(async (rows) => {
    await insert(rows);
    throw new Outage('The answer was lost');
  });
  const { status, id } = await workflow.send();
  await client.reaches(id, 'success');
  expect([status, spy.mock.calls.length, (await client.executionsOf(workflow.id)).length]).toEqual([200, 2, 1]);
});

test('two gateways that draw the same id both keep their events', async () => {
  const { client } = await rig.startAll();
  const other = await rig.start('gateway');
  const workflow = await client.publish([set('A', '={{ $json.body.n }}')]);
  const first = await workflow.send({ n: 'first' });
  jest.spyOn(ExecutionIds.prototype, 'next').mockReturnValueOnce(first.id);
  const second = await other.client.post(workflow.path, { n: 'second' });
  expect(outputOf(await client.reaches(first.id, 'success'), 'A')).toEqual([{ v: 'first' }]);
  expect(outputOf(await client.reaches(second.id, 'success'), 'A')).toEqual([{ v: 'second' }]);
});

test('a reply whose notice is lost is read from the journal', async () => {
  const { client, orchestrator } = await rig.startAll();
  jest.spyOn(orchestrator.bus, 'reply').mockImplementation(() => {});
  const workflow = await client.publish([call('Call', rig.outside.url), set('A', 'done')], {
    responseMode: 'lastNode',
  });
  expect((await workflow.send()).body).toEqual({ v: 'done' });
});

test('a request that is not answered in time gets 504, and its execution goes on', async () => {
  const { client } = await rig.startAll({ answerTimeoutSeconds: 1 });
  const workflow = await client.publish([call('Call', `${rig.outside.url}/held`)], { responseMode: 'lastNode' });
  const { status, id } = await workflow.send();
  expect(status).toBe(504);
  rig.outside.release();
  await client.reaches(id, 'success');
});

test('an execution ends on the version that accepted it, and a sub-workflow is fixed when it is called', async () => {
  const { client } = await rig.startAll();
  const child = await client.save([called(), set('Child', 'old')]);
  const nodes = (value: string) => [
    call('Call', `${rig.outside.url}/held`),
    subWorkflow('Sub', child),
    set('Last', value),
  ];
  const workflow = await client.publish(nodes('old'));
  const { id } = await workflow.send();
  await rig.outside.called(1);
  await workflow.change(nodes('new'));
  await client.api('PUT', `/workflows/${child}`, chain([called(), set('Child', 'new')]));
  rig.outside.release();
  const execution = await client.reaches(id, 'success');
  expect([outputOf(execution, 'Sub'), outputOf(execution, 'Last')]).toEqual([[{ v: 'new' }], [{ v: 'old' }]]);
});

test('publishing is in effect on every gateway when it answers, and drops no request', async () => {
  const { client } = await rig.startAll();
  const other = (await rig.start('gateway')).client;
  const workflow = await client.publish([set('A', '0')], { responseMode: 'lastNode' });
  const statuses = new Set<number>();
  const done = new AbortController();
  const traffic = Array.from({ length: 4 }, async () => {
    while (!done.signal.aborted) statuses.add((await other.post(workflow.path)).status);
  });
  const answers = [];
  for (const version of ['1', '2', '3', '4', '5']) {
    await workflow.change([set('A', version)]);
    answers.push((await other.post(workflow.path)).body.v);
  }
  done.abort();
  await Promise.all(traffic);
  expect([answers, [...statuses]]).toEqual([['1', '2', '3', '4', '5'], [200]]);
  await client.api('POST', `/workflows/${workflow.id}/unpublish`);
  expect((await other.post(workflow.path)).status).toBe(404);
});

test('a gateway that stops first answers the requests that it holds', async () => {
  const { client, gateway } = await rig.startAll();
  const workflow = await client.publish([call('Call', `${rig.outside.url}/held`), set('A', 'done')], {
    responseMode: 'lastNode',
  });
  const answer = workflow.send();
  await rig.outside.called(1);
  const stopped = gateway.stop();
  rig.outside.release();
  expect((await answer).body).toEqual({ v: 'done' });
  await stopped;
});
