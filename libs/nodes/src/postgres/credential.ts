import { Socket } from 'node:net';
import { defineCredential, field, type Network } from '@millrace/node-kit';
import { CONNECT_TIMEOUT_MS, noTunnel } from '../sql/connection.ts';

/** The driver calls `connect(port, host)`, which leaves no room for the guard's lookup. */
function guardedSocket(target: ReturnType<Network['to']>, port: number): Socket {
  const socket = new Socket();
  const connect = socket.connect.bind(socket);
  return Object.assign(socket, { connect: () => connect({ ...target, port }) });
}

export const postgresCredential = defineCredential({
  name: 'postgres',
  displayName: 'Postgres',
  fields: {
    host: field.text('Host', 'localhost'),
    port: field.number('Port', 5432),
    database: field.text('Database', 'postgres'),
    user: field.text('User', 'postgres'),
    password: field.secret('Password'),
    ssl: { ...field.choice('TLS', ['disable', 'allow', 'require']), description: '`allow` is the same as `require`.' },
    allowUnauthorizedCerts: field.flag('Use TLS, and accept a certificate that does not verify'),
    caCertificate: { ...field.text('Certificate authority, as PEM'), multiline: true },
    maxConnections: field.number('Connections for each worker', 10),
    ...noTunnel,
  },
  connector: {
    async open(
      { host, port, database, user, password, ssl, allowUnauthorizedCerts, caCertificate, maxConnections },
      network,
    ) {
      const target = network.to(host);
      const { Client, Pool } = await import('pg');
      const tls = { rejectUnauthorized: !allowUnauthorizedCerts, ca: caCertificate || undefined };
      const settings = {
        host,
        port,
        database,
        user,
        // A function keeps the driver from falling back on this process's PGPASSWORD.
        password: () => password,
        ssl: (ssl !== 'disable' || allowUnauthorizedCerts) && tls,
        stream: () => guardedSocket(target, port),
        keepAlive: true,
        keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
        connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
        application_name: 'millrace',
      };
      // Given to the pool, the timeout would also fail the queries of a burst that only wait for their turn.
      class TimedClient extends Client {
        constructor() {
          super(settings);
        }
      }
      const pool = new Pool({ Client: TimedClient, max: maxConnections });
      // A connection that drops fails its query, if it has one, and leaves the pool.
      return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
    },
    close: (pool) => pool.end(),
    check: (pool) => pool.query('SELECT 1'),
  },
});
