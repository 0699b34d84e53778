import { expect, test } from '@jest/globals';
import { Client, eventually } from '../harness/client.ts';
import { CLUSTER, startMillrace } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';
import { call, chain, node } from '../harness/workflows.ts';

test('with two orchestrators, each killed in turn, every firing runs once', async () => {
  await using instance = await startMillrace(CLUSTER);
  const outside = await startRecipient();
  const client = new Client(instance.url);
  const trigger = node('Every second', 'scheduleTrigger', 1.2, {
    rule: { interval: [{ field: 'seconds', secondsInterval: 1 }] },
  });
  const nodes = (name: string) => [trigger, call(name, `=${outside.url}/{{ Date.parse($json.timestamp) / 1000 }}`)];
  const id = await client.save(nodes('Call'));
  await client.api('POST', `/workflows/${id}/publish`);

  for (const name of ['orchestrator-1', 'orchestrator-2']) {
    await outside.called(outside.calls.length + 2);
    process.kill(await instance.pid(name), 'SIGKILL');
  }
  await client.api('PUT', `/workflows/${id}`, chain(nodes('Renamed')));
  await outside.called(outside.calls.length + 3);
  await client.api('POST', `/workflows/${id}/unpublish`);
  await eventually(async () => (await client.executionsOf(id, { status: 'new,running' })).length === 0);
  outside.close();

  const seconds = outside.calls.map((path) => Number(path.slice(1))).sort();
  expect(seconds).toEqual(seconds.map((_, index) => seconds[0]! + index));
  expect(await client.executionsOf(id, { mode: 'trigger', status: 'success' })).toHaveLength(seconds.length);
});
