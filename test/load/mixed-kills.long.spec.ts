import { expect, jest, test } from '@jest/globals';
import { until } from '../lib/api.mjs';
import { Client } from '../harness/client.ts';
import { CLUSTER, startMillrace } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';
import { call } from '../harness/workflows.ts';
import { countOf, flood, reach } from './load.ts';

jest.setTimeout(1_800_000);

const EVENTS = 100_000;
const VICTIMS = ['worker-1', 'orchestrator-1', 'gateway-1', 'nats-1', 'worker-2', 'orchestrator-2', 'mongo-1'];
const KILLS = 2 * VICTIMS.length;

test('over 100,000 events, mixed kills lose none and repeat no finished call', async () => {
  await using millrace = await startMillrace(CLUSTER);
  const outside = await startRecipient();
  const client = new Client(millrace.url);
  const report = (step: number) => call(`Call ${step}`, `=${outside.url}/${step}/{{ $('Hook').item.json.body.n }}`);
  const workflow = await client.publish([report(1), report(2)]);

  const sending = flood(client, workflow.path, EVENTS, { insists: true, connections: 16 });
  for (let kill = 0; kill < KILLS; kill++) {
    await until('more calls', 300, () => outside.calls.length > ((kill + 0.2) * 2 * EVENTS) / KILLS);
    process.kill(await millrace.pid(VICTIMS[kill % VICTIMS.length]!), 'SIGKILL');
  }
  await sending;
  await reach(client, workflow.id, 'success', EVENTS);
  outside.close();

  const furthest = new Map<string, string>();
  const repeatedFinished = outside.calls.filter((path) => {
    const [, step, n] = path.split('/');
    return step! < (furthest.get(n!) ?? '') || !furthest.set(n!, step!);
  });
  console.log(`Calls that were in flight and repeated: ${outside.calls.length - 2 * EVENTS}`);
  expect([[...furthest.values()].filter((step) => step === '2').length, repeatedFinished]).toEqual([EVENTS, []]);
  expect(await countOf(client, workflow.id, 'new,running,error,crashed')).toBe(0);
});
