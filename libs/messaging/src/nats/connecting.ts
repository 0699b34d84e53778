import { jetstreamManager } from '@nats-io/jetstream';
import { connect, credsAuthenticator, type NatsConnection } from '@nats-io/transport-node';
import { STEP_SUBJECTS } from './wire.ts';

export const REQUEST_TIMEOUT_MS = 2000;

/** As the settings of the same names describe them. */
export interface NatsSettings {
  natsUrl: string;
  natsReplicas?: number;
  natsCa?: string;
  natsCert?: string;
  natsKey?: string;
  natsCreds?: string;
  /** Names the database that the steps belong to. */
  installation?: string;
}

export interface NatsFacts {
  version: string;
  hasJetStream: boolean;
  largestMessage: number;
  /** How many bytes of memory JetStream may use. Negative for no stated limit. */
  memoryLimit: number;
  /** Unset until a service has made the stream. */
  stream?: { replicas: number; current: number; installation?: string };
  isClustered: boolean;
}

export function connectTo({
  natsUrl,
  natsCa: ca,
  natsCert: cert,
  natsKey: key,
  natsCreds,
}: NatsSettings): Promise<NatsConnection> {
  const servers = natsUrl.split(',');
  const { username, password, protocol } = new URL(servers[0]!);
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  return connect({
    servers: servers.map((server) => server.replace(/^.*\/\/(.*@)?/, '')),
    ...(pass ? { user, pass } : user && { token: user }),
    ...(natsCreds && { authenticator: credsAuthenticator(Buffer.from(`${natsCreds}\n`)) }),
    ...((protocol === 'tls:' || ca || cert) && { tls: { ca, cert, key } }),
    name: 'millrace',
    maxReconnectAttempts: -1,
    reconnectTimeWait: 250,
    pingInterval: 5000,
    timeout: REQUEST_TIMEOUT_MS,
    noAsyncTraces: true,
  });
}

export async function examineNats(settings: NatsSettings): Promise<NatsFacts> {
  const connection = await connectTo(settings);
  try {
    const { version, jetstream = false, max_payload: largestMessage, cluster } = connection.info!;
    const facts = { version, hasJetStream: jetstream, largestMessage, isClustered: Boolean(cluster), memoryLimit: -1 };
    if (!jetstream) return facts;
    const manager = await jetstreamManager(connection);
    const { limits } = await manager.getAccountInfo();
    const [info] = await manager.streams.list(STEP_SUBJECTS).next();
    const stream = info && {
      replicas: info.config.num_replicas,
      current: 1 + (info.cluster?.replicas?.filter(({ current }) => current).length ?? 0),
      installation: info.config.description,
    };
    return { ...facts, memoryLimit: limits.max_memory, stream };
  } finally {
    await connection.close();
  }
}
