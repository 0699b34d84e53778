import { cp } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { Client, outputOf } from '../harness/client.ts';
import { Instance, startMillrace } from '../harness/instance.ts';
import { node, set, waitForRequest } from '../harness/workflows.ts';

test('a backup of the database alone, with an empty NATS, finishes what was waiting and queued', async () => {
  await using original = await startMillrace(['cluster'], { ENCRYPTION_KEY: 'the-same-key' });
  const before = new Client(original.url);
  const forRequest = await before.publish(
    [set('Url', '={{ $execution.resumeUrl }}'), waitForRequest(), set('After', "={{ $('Hook').item.json.body.n }}")],
    { responseMode: 'lastNode' },
  );
  const forTime = await before.publish([node('Wait', 'wait', 1.1, { amount: 15 })]);
  const paused = await before.publish([], { settings: { paused: true } });
  const [waiting, timed, queued] = [await forRequest.send({ n: 'kept' }), await forTime.send(), await paused.send()];
  await before.reaches(waiting.id, 'waiting');
  await before.reaches(timed.id, 'running');
  await original.stop();

  await using restored = await Instance.prepare({ ENCRYPTION_KEY: 'the-same-key' });
  await cp(original.file('mongo'), restored.file('mongo'), { recursive: true });
  const after = new Client((await restored.start(['cluster'])).url);
  await after.post(waiting.body.v.replace(original.url, ''));
  await after.api('POST', `/workflows/${paused.id}/resume`);
  expect(outputOf(await after.reaches(waiting.id, 'success'), 'After')).toEqual([{ v: 'kept' }]);
  for (const { id } of [timed, queued]) await after.reaches(id, 'success');
});
