import { connect, credsAuthenticator, type NatsConnection } from '@nats-io/transport-node';

export const REQUEST_TIMEOUT_MS = 2000;

/** As the settings of the same names describe them. */
export interface NatsSettings {
  natsUrl: string;
  natsReplicas?: number;
  natsCa?: string;
  natsCert?: string;
  natsKey?: string;
  natsCreds?: string;
}

export interface NatsFacts {
  version: string;
  hasJetStream: boolean;
  largestMessage: number;
  servers: number;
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
  const { version, jetstream = false, max_payload: largestMessage, connect_urls: others } = connection.info!;
  await connection.close();
  return { version, hasJetStream: jetstream, largestMessage, servers: others?.length ?? 1 };
}
