import { describe, expect, jest, test } from '@jest/globals';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import mongoose from 'mongoose';
import { startMongo, startNats } from './testing.ts';

jest.setTimeout(300_000);

async function inMongo(url, use) {
  const client = new mongoose.mongo.MongoClient(url, { w: 'majority', journal: true, serverSelectionTimeoutMS: 2000 });
  return use(client.db('test').collection('notes')).finally(() => client.close());
}

async function inNats(url, use) {
  const connection = await connect({ servers: url });
  return use((await jetstreamManager(connection)).streams).finally(() => connection.close());
}

describe.each([
  {
    name: 'MongoDB',
    start: startMongo,
    write: (url) => inMongo(url, (notes) => notes.insertOne({})),
    count: (url) => inMongo(url, (notes) => notes.countDocuments()),
  },
  {
    name: 'NATS',
    start: startNats,
    write: (url) => inNats(url, (streams) => streams.add({ name: 'notes' })),
    count: (url) => inNats(url, async (streams) => (await streams.names().next()).length),
  },
])('$name', ({ start, write, count }) => {
  test('is away after a kill, has its data after a restart, and none after a wipe', async () => {
    const server = await start();
    try {
      await write(server.url);
      await server.kill();
      await expect(count(server.url)).rejects.toThrow(/refused/i);
      await server.restart();
      expect(await count(server.url)).toBe(1);
      await server.wipe();
      expect(await count(server.url)).toBe(0);
    } finally {
      await server.stop();
    }
  });
});
