import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MONGO, prepareServer } from '@millrace/servers';
import mongoose from 'mongoose';
import { eventually } from '../harness/client.ts';

/** Three members, so that a majority is more than the primary. */
export async function startReplicaSet() {
  const folder = await mkdtemp(join(tmpdir(), 'millrace-replicas-'));
  const servers = await Promise.all(
    ['a', 'b', 'c'].map((name) => prepareServer(MONGO, join(folder, name), join(folder, `${name}.log`))),
  );
  const children = servers.map((server) => server.launch());
  const hosts = servers.map(({ url }) => new URL(url).host);
  const command = async (url: string, order: object) => {
    await using client = new mongoose.mongo.MongoClient(url);
    return await client.db('admin').command(order);
  };
  const members = hosts.map((host, _id) => ({ _id, host }));
  // A forced step-down names no successor, so the others wait this long before they vote.
  const settings = { electionTimeoutMillis: 2000, heartbeatIntervalMillis: 500 };
  await eventually(() =>
    command(servers[0]!.url, { replSetInitiate: { _id: 'millrace', members, settings } }).catch(() => undefined),
  );
  const url = `mongodb://${hosts.join()}/?replicaSet=millrace`;
  const primary = async () => (await command(url, { hello: 1 })).primary;
  await primary();
  return {
    url,
    /** Resolves when another member leads. */
    async stepDown() {
      const before = await primary();
      await command(url, { replSetStepDown: 5, secondaryCatchUpPeriodSecs: 4, force: true });
      await eventually(async () => (await primary()) !== before);
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(children.map((child) => child.kill()));
      await rm(folder, { recursive: true, force: true });
    },
  };
}
