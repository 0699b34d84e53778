import { expect, jest, test } from '@jest/globals';
import { Client } from '../harness/client.ts';
import { type Instance, startMillrace } from '../harness/instance.ts';
import { node, set } from '../harness/workflows.ts';
import { countOf, flood, liveMb, reach, WITH_PROBE } from './load.ts';

jest.setTimeout(1_800_000);

const SERVICES = ['gateway-1', 'orchestrator-1', 'worker-1'];
const memoryOf = (millrace: Instance) => Promise.all(SERVICES.map((name) => liveMb(millrace, name)));
const growth = (before: number[], after: number[]) => after.map((mb, index) => Math.round(mb - before[index]!));

test('100,000 waiting executions take no memory, survive a restart of everything, and all finish', async () => {
  await using millrace = await startMillrace(['cluster'], {}, WITH_PROBE);
  const client = new Client(millrace.url);
  const wait = node('Wait', 'wait', 1.1, { resume: 'specificTime', dateTime: '={{ $vars.wakeAt }}' });
  const { body: variable } = await client.api('POST', '/variables', { key: 'wakeAt', value: '2999-01-01T00:00:00Z' });

  // The same load first, so that code is compiled and caches are filled, and its pace tells when the others can be woken.
  const warmUp = await client.publish([wait]);
  const began = Date.now();
  await flood(client, warmUp.path, 20_000);
  await reach(client, warmUp.id, 'waiting', 20_000);
  const before = await memoryOf(millrace);
  const wakeAt = new Date(Date.now() + 5 * (Date.now() - began) + 65_000).toISOString();
  await client.api('PUT', `/variables/${variable.id}`, { key: 'wakeAt', value: wakeAt });

  const workflow = await client.publish([wait, set('After', 'done')]);
  await flood(client, workflow.path, 100_000);
  await reach(client, workflow.id, 'waiting', 100_000);
  const grown = growth(before, await memoryOf(millrace));
  console.log(`Growth with 100,000 waiting, in MB: ${grown.join(', ')}`);

  await millrace.stop();
  await millrace.start(['cluster']);
  await reach(client, workflow.id, 'success', 100_000);
  expect(Math.max(...grown)).toBeLessThan(20);
});

test('under more load than it can run, memory stays flat and every event finishes afterwards', async () => {
  await using millrace = await startMillrace(['cluster'], {}, WITH_PROBE);
  const client = new Client(millrace.url);
  const workflow = await client.publish(
    Array.from({ length: 60 }, (_, index) => set(`Set ${index}`, '={{ $execution.id }}')),
  );
  await flood(client, workflow.path, 4000);
  const before = await memoryOf(millrace);
  await flood(client, workflow.path, 20_000);
  const [grown, backlog] = [growth(before, await memoryOf(millrace)), await countOf(client, workflow.id, 'new')];
  console.log(`Growth with a backlog of ${backlog} of 24,000, in MB: ${grown.join(', ')}`);
  await reach(client, workflow.id, 'success', 24_000);
  expect(backlog).toBeGreaterThan(12_000);
  expect(Math.max(...grown)).toBeLessThan(20);
});
