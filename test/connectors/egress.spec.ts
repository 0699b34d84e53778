import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from '@jest/globals';
import { sharedRig } from './rig.ts';

const rig = sharedRig({ EGRESS_ALLOW: '' });

const place = (host, port) => ({ host, port });
const keys = { accessKeyId: 'a', secretAccessKey: 'b' };

test.each([
  ['postgres', place],
  ['mySql', place],
  ['mongoDb', place],
  ['redis', place],
  ['smtp', place],
  ['ftp', place],
  ['nats', place],
  ['sftp', (host, port) => ({ host, port, username: 'a' })],
  ['imap', (host, port) => ({ host, port, user: 'a' })],
  ['s3', (host, port) => ({ ...keys, endpoint: `http://${host}:${port}` })],
  ['aws', (host, port) => ({ ...keys, customEndpoints: true, s3Endpoint: `http://${host}:${port}` })],
])('%s reaches no private address, by number or by name', async (type, dataFor) => {
  let connections = 0;
  await using server = createServer((socket) => (connections++, socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  for (const host of ['127.0.0.1', 'localhost']) {
    const { message } = await rig.testOf(await rig.credential(type, dataFor(host, server.address().port)));
    expect(message).toContain(`${host} is not on the public internet`);
  }
  expect(connections).toBe(0);
});
