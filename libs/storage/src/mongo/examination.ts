import { fromBytes } from '@millrace/journal';
import mongoose from 'mongoose';
import { INSTALLATION_KEY } from '../ports.ts';
import { connectionOptions } from './driver.ts';
import { type BytesDoc, defineModels } from './models.ts';

export interface MongoFacts {
  version: string;
  kind: 'standalone' | 'replica set' | 'sharded cluster';
  /** The members that hold data, in a replica set. */
  members: number;
  /** How far its clock is ahead of this machine's, beyond what the round trip explains. */
  skewMs: number;
  /** Unset in a new database. */
  format: number | undefined;
  installation: string | undefined;
  /** The document that shows whether a key is the right one. */
  keyCheck: string | undefined;
}

interface Hello {
  setName?: string;
  msg?: string;
  hosts?: string[];
  localTime: Date;
}

/** Only reads. */
export async function examineMongo(url: string): Promise<MongoFacts> {
  const connection = await mongoose.createConnection(url, connectionOptions(url)).asPromise();
  try {
    const db = connection.db!;
    const { version } = (await db.command({ buildInfo: 1 })) as { version: string };
    const sentAt = Date.now();
    const { setName, msg, hosts = [], localTime } = (await db.command({ hello: 1 })) as Hello;
    const skewMs = localTime.getTime() - Math.min(Math.max(localTime.getTime(), sentAt), Date.now());
    const { counters, keys, documents } = defineModels(connection);
    const [format, name, keyCheck] = await Promise.all([
      counters.findById('format').lean(),
      keys.findById(INSTALLATION_KEY).lean<BytesDoc>(),
      documents.findById('instance/keyCheck').lean(),
    ]);
    const installation = name ? (fromBytes(name.bytes.value()) as string) : undefined;
    const kind = msg === 'isdbgrid' ? 'sharded cluster' : setName ? 'replica set' : 'standalone';
    return {
      version,
      kind,
      members: hosts.length,
      skewMs,
      format: format?.count,
      installation,
      keyCheck: keyCheck?.text,
    };
  } finally {
    await connection.close();
  }
}
