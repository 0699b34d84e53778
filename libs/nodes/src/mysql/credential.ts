import { connect } from 'node:net';
import { defineCredential, field } from '@millrace/node-kit';
import { CONNECT_TIMEOUT_MS, noTunnel } from '../sql/connection.ts';

const PEM = { multiline: true };

export const mySqlCredential = defineCredential({
  name: 'mySql',
  displayName: 'MySQL',
  fields: {
    host: field.text('Host', 'localhost'),
    port: field.number('Port', 3306),
    database: field.text('Database', 'mysql'),
    user: field.text('User', 'mysql'),
    password: field.secret('Password'),
    connectTimeout: field.number('Connection timeout, in ms', 10_000),
    ssl: field.flag('TLS'),
    caCertificate: { ...field.text('Certificate authority, as PEM'), ...PEM },
    clientCertificate: { ...field.text('Client certificate, as PEM'), ...PEM },
    clientPrivateKey: field.secret("That certificate's key", PEM),
    maxConnections: field.number('Connections for each worker', 10),
    ...noTunnel,
  },
  connector: {
    async open(data, network) {
      const {
        host,
        port,
        database,
        user,
        password,
        connectTimeout,
        caCertificate,
        clientCertificate,
        clientPrivateKey,
      } = data;
      const target = {
        ...network.to(host),
        port,
        noDelay: true,
        keepAlive: true,
        keepAliveInitialDelay: CONNECT_TIMEOUT_MS,
      };
      const tls = {
        ca: caCertificate || undefined,
        cert: clientCertificate || undefined,
        key: clientPrivateKey || undefined,
      };
      const { createPool } = await import('mysql2/promise');
      return createPool({
        host,
        database,
        user,
        password,
        connectTimeout,
        stream: () => connect(target),
        ssl: data.ssl ? { ...tls, verifyIdentity: true } : undefined,
        // Without it, MySQL 8 lets nobody in who has no TLS.
        allowPublicKeyRetrieval: !data.ssl,
        connectionLimit: data.maxConnections,
        // Only text that the workflow's author has typed is ever sent unprepared.
        multipleStatements: true,
        maxPreparedStatements: 100,
        supportBigNumbers: true,
        dateStrings: true,
        jsonStrings: true,
      });
    },
    close: (pool) => pool.end(),
    check: (pool) => pool.query('SELECT 1'),
  },
});
