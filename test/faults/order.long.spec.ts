import { expect, test } from '@jest/globals';
import { Client } from '../harness/client.ts';
import { CLUSTER, startMillrace } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';
import { call, node } from '../harness/workflows.ts';
import { until } from '../lib/api.mjs';
import { reach } from '../load/load.ts';

const KEYS = ['a', 'b', 'c', 'd'];
const EVENTS = 30;
const VICTIMS = ['worker-1', 'orchestrator-1', 'nats-1', 'worker-2', 'orchestrator-2', 'mongo-1'];

test('events of one key run in order, through waits, while each kind of process is killed', async () => {
  await using millrace = await startMillrace(CLUSTER);
  const outside = await startRecipient();
  const client = new Client(millrace.url);
  const report = (end: number) =>
    call(
      `Call ${end}`,
      `=${outside.url}/{{ $('Hook').item.json.body.key }}/{{ $('Hook').item.json.body.n * 2 + ${end} }}`,
    );
  const workflow = await client.publish([report(0), node('Wait', 'wait', 1.1, { amount: 0.2 }), report(1)], {
    settings: { concurrencyKey: '={{ $json.body.key }}', paused: true },
  });
  for (let n = 0; n < EVENTS; n++) await Promise.all(KEYS.map((key) => workflow.send({ key, n })));
  await client.api('POST', `/workflows/${workflow.id}/resume`);

  for (const [turn, victim] of VICTIMS.entries()) {
    await until('more calls', 120, () => outside.calls.length > (turn + 1) * EVENTS);
    process.kill(await millrace.pid(victim), 'SIGKILL');
  }
  await reach(client, workflow.id, 'success', EVENTS * KEYS.length);
  outside.close();
  for (const key of KEYS) {
    const calls = outside.calls.filter((path) => path.startsWith(`/${key}/`)).map((path) => Number(path.split('/')[2]));
    // A call that was in flight comes twice in a row.
    expect(calls.filter((number, at) => number !== calls[at - 1])).toEqual([...Array(2 * EVENTS).keys()]);
  }
});
