import { expect, test } from '@jest/globals';
import { eventually } from '../harness/client.ts';
import { called, fail, set, subWorkflow, waitForRequest } from '../harness/workflows.ts';
import { Rig } from './rig.ts';

const rig = new Rig();
const A_MILLISECOND = 1 / 86_400_000;

async function oneOfEach() {
  const { client, orchestrator } = await rig.startAll();
  const run = async (nodes, status: string) => {
    const workflow = await client.publish(nodes);
    return { workflow, id: (await client.reaches((await workflow.send()).id, status)).id };
  };
  const waiter = await client.save([called(), waitForRequest()]);
  const ids = {
    waiting: (await run([waitForRequest()], 'waiting')).id,
    withOpenJob: (await run([subWorkflow('Sub', waiter, { waitForSubWorkflow: false })], 'success')).id,
    unresolved: (await run([fail()], 'error')).id,
    succeeded: (await run([], 'success')).id,
  };
  const mended = await run([fail()], 'error');
  await mended.workflow.change([set('Fail', 'no more')]);
  const retry = (await client.api('POST', `/executions/${mended.id}/retry`, { usePublished: true })).body.id;
  await orchestrator.stop();
  const all = Object.entries({ ...ids, mended: mended.id, retry });
  const left = async () => {
    const listed = (await client.api('GET', '/executions')).body.data.map(({ id }) => id);
    return all.filter(([, id]) => listed.includes(id)).map(([name]) => name);
  };
  return (count: number) => eventually(() => left().then((names) => names.length <= count && names));
}

test('age removes what has finished, and unresolved failures last', async () => {
  const leftAt = await oneOfEach();
  await rig.start('orchestrator', { retentionDays: A_MILLISECOND });
  expect(await leftAt(3)).toEqual(['waiting', 'withOpenJob', 'unresolved']);
  await rig.start('orchestrator', { retentionFailedDays: A_MILLISECOND });
  expect(await leftAt(2)).toEqual(['waiting', 'withOpenJob']);
});

test('a count keeps the newest, and spares unfinished work and unresolved failures', async () => {
  const leftAt = await oneOfEach();
  await rig.start('orchestrator', { retentionCount: 1 });
  expect(await leftAt(4)).toEqual(['waiting', 'withOpenJob', 'unresolved', 'retry']);
});

test('queued events do not use up the count', async () => {
  const { client, orchestrator } = await rig.startAll();
  const workflow = await client.publish([]);
  const ids = [];
  while (ids.length < 3) ids.unshift((await client.reaches((await workflow.send()).id, 'success')).id);
  const paused = await client.publish([], { settings: { paused: true } });
  await Promise.all([paused.send(), paused.send()]);
  await orchestrator.stop();
  await rig.start('orchestrator', { retentionCount: 2 });
  const left = await eventually(() => client.executionsOf(workflow.id).then((all) => all.length < 3 && all));
  expect(left.map(({ id }) => id)).toEqual(ids.slice(0, 2));
});
