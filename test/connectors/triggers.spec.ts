import { describe, expect, test } from '@jest/globals';
import { startNats } from '@millrace/servers/testing';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { eventually } from '../harness/client.ts';
import { node } from '../harness/workflows.ts';
import { EVERY_SECOND, jsonOf, portOf, sharedRig, sharedServer } from './rig.ts';

const rig = sharedRig();

test('a feed gives each new entry once, whatever its date, and a failed poll is reported and made up for', async () => {
  let ids: string[] | undefined = ['a'];
  await using server = createServer((_request, response) => {
    const entries = ids?.map((id) => `<item><guid>${id}</guid><title>é</title></item>`).join('');
    const feed = `<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel>${entries}</channel></rss>`;
    response.writeHead(200, { connection: 'close' }).end(Buffer.from(ids ? feed : '<html>Away</html>', 'latin1'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const trigger = await rig.publish(
    node('Feed', 'rssFeedReadTrigger', 1, { ...EVERY_SECOND, feedUrl: `http://127.0.0.1:${server.address().port}` }),
  );
  await trigger.polled('');
  ids = undefined;
  expect(await eventually(async () => (await trigger.state()).error)).toBe('The answer is not an RSS or Atom feed');
  ids = ['c', 'b'];
  await trigger.polled();
  ids = ['c', 'b', 'a'];
  await trigger.polled();
  expect(jsonOf(await trigger.executions(1))).toEqual([
    [
      { guid: 'c', title: 'é' },
      { guid: 'b', title: 'é' },
    ],
  ]);
  expect(await trigger.state()).toMatchObject({ failures: 0, error: null });
  await trigger.unpublish();
});

describe('NATS JetStream', () => {
  const server = sharedServer(startNats);
  const watch = async (stream, settings = {}) => {
    const account = await rig.credential('nats', { host: '127.0.0.1', port: portOf(server()) });
    return rig.publish(
      { ...node('Stream', '', 1, { stream, consumer: 'millrace' }, account), type: 'millrace.natsTrigger' },
      settings,
    );
  };

  test('messages start executions in their order, and one that comes again starts none, even when its execution is gone', async () => {
    await using connection = await connect({ servers: server().url });
    const manager = await jetstreamManager(connection);
    await manager.streams.add({ name: 'orders', subjects: ['orders.*'] });
    for (const data of ['{"id": 12345678901234567890}', 'text', Buffer.from([255])])
      await manager.jetstream().publish('orders.new', data);
    const trigger = await watch('orders');
    expect(await trigger.executions(3)).toMatchObject([
      [{ json: { subject: 'orders.new', sequence: 1, data: { id: '12345678901234567890' } } }],
      [{ json: { data: 'text' } }],
      [{ binary: { data: { bytes: 1 } } }],
    ]);

    await rig.client.api('DELETE', `/executions/${(await rig.client.executionsOf(trigger.id))[0].id}`);
    await trigger.unpublish();
    await manager.consumers.delete('orders', 'millrace');
    await manager.jetstream().publish('orders.new', '4');
    await rig.client.api('POST', `/workflows/${trigger.id}/publish`);
    await eventually(
      async () =>
        (await manager.consumers.info('orders', 'millrace').catch(() => undefined))?.ack_floor.stream_seq === 4,
    );
    expect(jsonOf(await trigger.executions(3)).map(([{ sequence }]) => sequence)).toEqual([1, 2, 4]);
    expect((await trigger.sample()).rows).toMatchObject([{ data: 4 }]);
  });

  test('a missing stream is reported', async () => {
    const trigger = await watch('none');
    expect(await eventually(async () => (await trigger.state()).error)).toBe('NATS: stream not found');
  });
});
