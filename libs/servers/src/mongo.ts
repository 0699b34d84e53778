import mongoose, { type mongo } from 'mongoose';
import { fromCondaForge } from './conda.ts';
import { LOOPBACK, type ServerKind } from './server.ts';

const REPLICA_SET = 'millrace';
const NOT_YET_INITIALIZED = 94;
const PROBE_LIMIT_MS = 200;

const url = (port: number): string => `mongodb://${LOOPBACK}:${port}/?directConnection=true`;

/** The set remembers its member's address, and the port differs from one start to the next. */
async function joinReplicaSet(admin: mongo.Db, port: number): Promise<void> {
  const members = [{ _id: 0, host: `${LOOPBACK}:${port}` }];
  try {
    const { config } = await admin.command({ replSetGetConfig: 1 });
    await admin.command({ replSetReconfig: { ...config, members }, force: true });
  } catch (error) {
    if ((error as mongo.MongoServerError).code !== NOT_YET_INITIALIZED) throw error;
    await admin.command({ replSetInitiate: { _id: REPLICA_SET, members } });
  }
}

/** A replica set of one, since only there does a majority read leave out what is not yet on the disk. */
export const MONGO: ServerKind = {
  program: {
    name: 'mongodb',
    executable: 'bin/mongod',
    ...fromCondaForge('mongodb=8.0'),
    advice: 'Install MongoDB 8 or micromamba, or set MILLRACE_MONGO_URL',
  },
  image: 'mongo:8.0',
  arguments: ({ host, port, folder }) => [
    `--bind_ip=${host}`,
    `--port=${port}`,
    `--dbpath=${folder}`,
    `--replSet=${REPLICA_SET}`,
    '--nounixsocket',
    '--quiet',
    '--slowms=2000',
    // The defaults claim half of the memory and a twentieth of the disk.
    '--wiredTigerCacheSizeGB=2',
    '--oplogSize=1024',
    '--setParameter=diagnosticDataCollectionEnabled=false',
    // Nothing reads old snapshots, and there is no other member to hand over to.
    '--setParameter=minSnapshotHistoryWindowInSeconds=5',
    '--setParameter=shutdownTimeoutMillisForSignaledShutdown=0',
  ],
  url,

  async probe(port) {
    const client = new mongoose.mongo.MongoClient(url(port), { serverSelectionTimeoutMS: PROBE_LIMIT_MS });
    try {
      const admin = client.db('admin');
      const { isWritablePrimary, setName } = await admin.command({ hello: 1 });
      if (isWritablePrimary) return;
      if (!setName) await joinReplicaSet(admin, port);
      throw new Error('It has not become the primary');
    } finally {
      await client.close();
    }
  },
};
