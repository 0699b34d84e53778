import { expect, jest, test } from '@jest/globals';
import { recordId } from '@millrace/journal';
import { Pattern } from '@millrace/messaging';
import { StepRunner } from '@millrace/steps';
import { Outage } from '@millrace/workflow';
import { eventually } from '../harness/client.ts';
import { call, node, set } from '../harness/workflows.ts';
import { counted, Rig } from './rig.ts';

const rig = new Rig();
const FIRST_DELIVERY = { redelivered: false, isHeld: () => true };

/** The worker runs the step that is to make this record, and then dies before it commits. */
function loseResultOnce(seq: number) {
  const { run } = StepRunner.prototype;
  let isLost = false;
  jest.spyOn(StepRunner.prototype, 'run').mockImplementation(async function (this: StepRunner, previous, options) {
    const result = await run.call(this, previous, options);
    if (isLost || result.record.seq !== seq) return result;
    isLost = true;
    throw new Outage('The worker died');
  });
}

test('a committed step that looks like a first delivery makes no effect', async () => {
  const { client, worker } = await rig.startAll();
  const workflow = await client.publish([call('A', `${rig.outside.url}/a`), call('B', `${rig.outside.url}/b`)]);
  const { id } = await workflow.send();
  await client.reaches(id, 'success');
  for (const seq of [1, 2]) await worker.bus.strategy.call(Pattern.step, { journal: id, seq }, FIRST_DELIVERY);
  expect(rig.outside.calls).toEqual(['/a', '/b']);
});

test('a step whose keep-alive has lapsed makes no effect', async () => {
  const { client } = await rig.start('gateway');
  const worker = await rig.start('worker');
  const { id } = await (await client.publish([call('A', rig.outside.url)])).send();
  const verdict = await worker.bus.strategy.call(
    Pattern.step,
    { journal: id, seq: 1 },
    { ...FIRST_DELIVERY, isHeld: () => false },
  );
  expect([verdict, rig.outside.calls]).toEqual(['deferred', []]);
});

test('a step whose keep-alive lapses while it connects sends nothing', async () => {
  const { client } = await rig.start('gateway');
  const worker = await rig.start('worker');
  const { id } = await (await client.publish([call('A', rig.outside.url)])).send();
  const answers = [true];
  const verdict = await worker.bus.strategy.call(
    Pattern.step,
    { journal: id, seq: 1 },
    { ...FIRST_DELIVERY, isHeld: () => answers.pop() ?? false },
  );
  expect([verdict, rig.outside.calls]).toEqual(['deferred', []]);
});

test('only the part of an effect that was in flight repeats, with the same time and randomness', async () => {
  const { client } = await rig.startAll();
  loseResultOnce(3);
  const workflow = await client.publish([
    node('Split', 'splitOut', 1, { fieldToSplitOut: 'body.rows' }),
    call('Call', `=${rig.outside.url}/{{ $json.n }}/{{ $now.toMillis() }}/{{ Math.random() }}`),
  ]);
  const { id } = await workflow.send({ rows: Array.from({ length: 250 }, (_, n) => ({ n })) });
  await client.reaches(id, 'success');
  const repeated = [...Map.groupBy(rig.outside.calls, (url) => url)].filter(([, same]) => same.length > 1);
  expect(new Set(rig.outside.calls).size).toBe(250);
  expect(repeated.map(([url]) => Number(url.split('/')[1])).sort()).toEqual(
    Array.from({ length: 100 }, (_, n) => 100 + n),
  );
});

test.each([
  { dedupeValue: '={{ $json.body.n }}' },
  { logic: 'removeItemsUpToStoredIncrementalKey', incrementalDedupeValue: '={{ $json.body.n }}' },
])('what Remove Duplicates has added is still new to its own step when that comes again: %j', async (parameters) => {
  const { client } = await rig.startAll();
  const seen = node('Seen', 'removeDuplicates', 2, { operation: 'removeItemsSeenInPreviousExecutions', ...parameters });
  const workflow = await client.publish([seen, call('Call', `=${rig.outside.url}/{{ $json.body.n }}`)]);
  loseResultOnce(1);
  for (const n of [1, 1, 2]) await client.reaches((await workflow.send({ n })).id, 'success');
  expect(rig.outside.calls).toEqual(['/1', '/2']);
});

test('a backoff honours Retry-After, and shows the execution as waiting', async () => {
  const { client } = await rig.startAll();
  const workflow = await client.publish([
    { ...call('Call', `${rig.outside.url}/busy`), retryOnFail: true, retryBackoff: 'exponential' },
  ]);
  const { startedAt, waitTill } = await client.reaches((await workflow.send()).id, 'waiting');
  expect(Math.round((Date.parse(waitTill) - Date.parse(startedAt)) / 3_600_000)).toBe(2);
});

test('a step that has crashed workers runs alone and a node at a time', async () => {
  const { client, worker } = await rig.startAll();
  const workflow = await client.publish([set('A', 'a'), set('B', 'b'), set('C', 'c')]);
  jest.spyOn(StepRunner.prototype, 'run').mockImplementationOnce(async ({ journal }) => {
    await worker.storage.counters.add(recordId(journal, 1), 2);
    throw new Outage('The worker died');
  });
  const { id } = await workflow.send();
  await client.reaches(id, 'success');
  expect((await worker.storage.lastRecord(id))?.seq).toBe(3);
});

test('a step that crashes workers even alone ends as crashed', async () => {
  const { client, worker } = await rig.startAll();
  const workflow = await client.publish([set('A', 'a')], { responseMode: 'lastNode' });
  jest.spyOn(StepRunner.prototype, 'run').mockImplementationOnce(async ({ journal }) => {
    await worker.storage.counters.add(recordId(journal, 1), 5);
    throw new Outage('The worker died');
  });
  const { id, status } = await workflow.send();
  expect(status).toBe(500);
  expect((await client.reaches(id, 'crashed')).data.resultData.error.message).toContain('crashed every worker');
});

test('outages never count as crashes', async () => {
  const { client } = await rig.startAll();
  const spy = jest.spyOn(StepRunner.prototype, 'run');
  for (let count = 0; count < 7; count++) spy.mockRejectedValueOnce(new Outage('The database failed'));
  const { id } = await (await client.publish([set('A', 'a')])).send();
  expect((await client.reaches(id, 'success')).finished).toBe(true);
});

test('a worker that stops commits the step in hand, and takes no other', async () => {
  const { client, worker } = await rig.startAll();
  const workflow = await client.publish([call('A', `${rig.outside.url}/held`), call('B', `${rig.outside.url}/b`)]);
  const { id } = await workflow.send();
  await rig.outside.called(1);
  const stopped = worker.stop();
  rig.outside.release();
  await stopped;
  expect(rig.outside.calls).toEqual(['/held']);
  await rig.start('worker');
  await client.reaches(id, 'success');
  expect(rig.outside.calls).toEqual(['/held', '/b']);
});

test('the sweeper leaves a slow step alone, and publishes one that NATS has lost', async () => {
  const { client } = await rig.start('gateway');
  const orchestrator = await rig.start('orchestrator');
  const asked = jest.spyOn(orchestrator.bus, 'hasStep');
  const { id } = await (await client.publish([call('A', rig.outside.url)])).send();
  await eventually(() => asked.mock.calls.length >= 2);
  expect(await counted(orchestrator, 'repairs')).toBe(0);
  await rig.nats.wipe();
  await eventually(() => counted(orchestrator, 'repairs'));
  await rig.start('worker');
  await client.reaches(id, 'success');
  expect(rig.outside.calls).toHaveLength(1);
});
