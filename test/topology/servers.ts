import { spawn } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Child, freePort, MONGO, NATS, provideProgram, run } from '@millrace/servers';
import mongoose from 'mongoose';
import { eventually } from '../harness/client.ts';

/** Servers as production has them. All end with `held`. */
export class Servers {
  private constructor(
    private readonly held: AsyncDisposableStack,
    private readonly folder: string,
  ) {}

  static async in(held: AsyncDisposableStack): Promise<Servers> {
    const folder = await mkdtemp(join(tmpdir(), 'millrace-topology-'));
    held.defer(() => rm(folder, { recursive: true, force: true }));
    return new Servers(held, folder);
  }

  /** Two shards behind `mongos`, with the executions sharded by their id. */
  async shardedMongo() {
    const mongod = await provideProgram(MONGO.program);
    const [config, ...shards] = await Promise.all(['config', 'a', 'b'].map((name) => this.#replicaSet(mongod, name)));
    const port = await freePort();
    this.#launch(join(dirname(mongod), 'mongos'), [
      `--configdb=${config}`,
      `--port=${port}`,
      '--bind_ip=127.0.0.1',
      '--nounixsocket',
    ]);
    const url = `mongodb://127.0.0.1:${port}/`;
    const client = this.held.use(new mongoose.mongo.MongoClient(url));
    const admin = client.db('admin');
    for (const addShard of shards) await eventually(() => admin.command({ addShard }).catch(() => undefined));
    for (const [collection, field] of [
      ['executions', '_id'],
      ['records', 'execution'],
      ['chunks', 'execution'],
    ]) {
      await admin.command({ shardCollection: `millrace.${collection}`, key: { [field!]: 'hashed' } });
    }
    const shardsWith = async (collection: string) =>
      (
        await client
          .db('millrace')
          .collection(collection)
          .aggregate([{ $collStats: { count: {} } }])
          .toArray()
      ).length;
    return { url, shardsWith };
  }

  /** Three nodes that ask for TLS and a password. */
  async natsCluster() {
    const [ca, key] = ['cert.pem', 'key.pem'].map((name) => join(this.folder, name));
    const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=IP:127.0.0.1,DNS:localhost'];
    await run('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key!, '-out', ca!, ...subject]);
    const nodes = await Promise.all([0, 1, 2].map(async () => ({ port: await freePort(), route: await freePort() })));
    const children: Child[] = [];
    for (const [index, { port, route }] of nodes.entries()) {
      const file = join(this.folder, `nats-${index}.conf`);
      const routes = nodes.map((each) => `nats://127.0.0.1:${each.route}`);
      const settings = {
        server_name: `nats-${index}`,
        listen: `127.0.0.1:${port}`,
        jetstream: { store_dir: join(this.folder, `nats-${index}`) },
        tls: { cert_file: ca, key_file: key },
        authorization: { user: 'millrace', password: 'secret' },
        cluster: { name: 'test', listen: `127.0.0.1:${route}`, routes },
      };
      await writeFile(file, JSON.stringify(settings, null, 1));
      children.push(this.#launch(await provideProgram(NATS.program), ['--config', file]));
    }
    const NATS_URL = nodes.map(({ port }) => `tls://millrace:secret@127.0.0.1:${port}`).join();
    return { settings: { NATS_URL, NATS_CA_FILE: ca!, NATS_REPLICAS: 3 }, children };
  }

  #launch(program: string, args: string[]): Child {
    const child = new Child(spawn(program, args, { stdio: 'ignore' }));
    this.held.defer(() => child.kill());
    return child;
  }

  async #replicaSet(mongod: string, name: string): Promise<string> {
    const [port, folder] = [await freePort(), join(this.folder, name)];
    await mkdir(folder);
    const role = name === 'config' ? '--configsvr' : '--shardsvr';
    this.#launch(mongod, [
      role,
      `--replSet=${name}`,
      `--port=${port}`,
      `--dbpath=${folder}`,
      '--bind_ip=127.0.0.1',
      '--nounixsocket',
    ]);
    await using client = new mongoose.mongo.MongoClient(MONGO.url(port));
    const members = [{ _id: 0, host: `127.0.0.1:${port}` }];
    await eventually(() =>
      client
        .db('admin')
        .command({ replSetInitiate: { _id: name, members } })
        .catch(() => undefined),
    );
    return `${name}/127.0.0.1:${port}`;
  }
}
