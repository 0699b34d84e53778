import { expect, jest, test } from '@jest/globals';
import { Outage } from '@millrace/workflow';
import { eventually } from '../harness/client.ts';
import { call, hook, node, set, waitForRequest } from '../harness/workflows.ts';
import { Rig } from './rig.ts';

const rig = new Rig();
const byCustomer = { concurrencyKey: '={{ $json.body.customer }}' };
const report = (name: string) =>
  call(name, `=${rig.outside.url}/{{ $('Hook').item.json.body.customer }}/{{ $('Hook').item.json.body.n }}/${name}`);

test('events of one key run in order and alone, through waits, with two orchestrators and lost writes', async () => {
  const { client, orchestrator } = await rig.startAll();
  await rig.start('orchestrator');
  const { swap } = orchestrator.storage.cells;
  let swaps = 0;
  jest
    .spyOn(orchestrator.storage.cells, 'swap')
    .mockImplementation((...given) =>
      ++swaps % 25 === 0 ? Promise.reject(new Outage('The process died')) : swap(...given),
    );
  const workflow = await client.publish([report('begin'), node('Wait', 'wait', 1.1, { amount: 0.02 }), report('end')], {
    settings: byCustomer,
  });
  const numbers = [...Array(8).keys()];
  const customers = ['a', 'b', 'c', 'd'];
  await Promise.all(
    customers.map(async (customer) => {
      for (const n of numbers) await workflow.send({ customer, n });
    }),
  );
  await rig.outside.called(2 * numbers.length * customers.length);
  for (const customer of customers) {
    const calls = rig.outside.calls.filter((path) => path.startsWith(`/${customer}/`));
    expect(calls).toEqual(numbers.flatMap((n) => [`/${customer}/${n}/begin`, `/${customer}/${n}/end`]));
  }
});

test('a busy key holds up no other, and comes free when its holder is stopped or deleted', async () => {
  const { client } = await rig.startAll();
  const workflow = await client.publish([waitForRequest()], {
    settings: { ...byCustomer, concurrencyLimit: 2, concurrencyPerKey: 2 },
  });
  const ids = [];
  for (let count = 0; count < 10; count++) ids.push((await workflow.send({ customer: 'busy' })).id);
  for (const body of [{ customer: 'other' }, {}, {}, {}])
    await client.reaches((await workflow.send(body)).id, 'waiting');
  expect(await client.executionsOf(workflow.id, { status: 'new' })).toHaveLength(8);
  await client.api('POST', `/executions/${ids[0]}/stop`);
  await client.reaches(ids[2], 'waiting');
  await client.api('DELETE', `/executions/${ids[1]}`);
  await client.reaches(ids[3], 'waiting');
  expect(await client.executionsOf(workflow.id, { status: 'new' })).toHaveLength(6);
});

test('a rate holds across orchestrators', async () => {
  const { client } = await rig.startAll();
  await rig.start('orchestrator');
  const workflow = await client.publish([set('A', 'a')], { settings: { rateLimit: 600, ratePeriodSeconds: 60 } });
  const sentAt = Date.now();
  await Promise.all(Array.from({ length: 12 }, () => workflow.send()));
  const ended = await eventually(() =>
    client.executionsOf(workflow.id, { status: 'success' }).then((all) => all.length === 12 && all),
  );
  const times = ended.map(({ stoppedAt }) => Date.parse(stoppedAt) - sentAt).sort((a, b) => a - b);
  expect(times.filter((time, index) => time < index * 100 - 50)).toEqual([]);
});

test('an execution that has started goes on in a paused workflow, although an older one is queued', async () => {
  const { client } = await rig.startAll();
  const workflow = await client.publish([set('Url', '={{ $execution.resumeUrl }}'), waitForRequest()], {
    settings: byCustomer,
  });
  const ids = [];
  for (const customer of ['a', 'a', 'b']) ids.push((await workflow.send({ customer })).id);
  const [first, queued, later] = ids;
  for (const id of [first, later]) await client.reaches(id, 'waiting');
  await client.api('POST', `/workflows/${workflow.id}/pause`);
  await client.api('POST', `/executions/${first}/stop`);
  const { storage } = await rig.start('orchestrator');
  await eventually(async () => (await storage.row(queued)).lane === workflow.id);
  const { Url } = (await client.execution(later)).data.resultData.runData;
  await fetch(Url[0].data.main[0][0].json.v, { method: 'POST' });
  await client.reaches(later, 'success');
  expect((await client.execution(queued)).status).toBe('new');
});

test('a full backlog refuses a new idempotency key, but answers a repeat', async () => {
  const { client } = await rig.startAll();
  const workflow = await client.publish([], { settings: { backlogLimit: 1, paused: true } });
  const answers = [];
  for (const key of ['a', 'a', 'b', 'b']) answers.push(await workflow.send({}, { 'idempotency-key': key }));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 429, 429]);
  expect(answers[1].id).toBe(answers[0].id);
});

test('a paused workflow queues events up to its backlog limit, and runs them when it is resumed', async () => {
  const { client } = await rig.startAll();
  const workflow = await client.publish([set('A', 'a')], { settings: { backlogLimit: 3 } });
  await client.api('POST', `/workflows/${workflow.id}/pause`);
  const answers = [];
  for (let count = 0; count < 4; count++) answers.push(await workflow.send());
  expect([answers.map(({ status }) => status), answers[3]!.headers.get('retry-after')]).toEqual([
    [200, 200, 200, 429],
    '2',
  ]);
  await client.reaches((await (await client.publish([])).send()).id, 'success');
  expect(await client.executionsOf(workflow.id, { status: 'new' })).toHaveLength(3);
  await client.api('POST', `/workflows/${workflow.id}/resume`);
  await client.reaches(answers[2]!.id, 'success');
  await eventually(async () => (await workflow.send()).status === 200);
});

test.each(['constant', '={{ $now }}', '={{ $json.a.replace(/x/, "") }}'])(
  'the key %s is refused on publishing',
  async (concurrencyKey) => {
    const { client } = await rig.start('gateway');
    const id = await client.save([hook('keyed')], { concurrencyKey });
    expect((await client.api('POST', `/workflows/${id}/publish`)).body.errors).toMatchObject([
      { path: 'settings.concurrencyKey' },
    ]);
  },
);
