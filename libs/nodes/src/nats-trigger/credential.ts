import { isIP } from 'node:net';
import { defineCredential, field } from '@millrace/node-kit';

export const natsCredential = defineCredential({
  name: 'nats',
  displayName: 'NATS',
  fields: {
    host: field.required('Host'),
    port: field.number('Port', 4222),
    user: field.text('User'),
    password: field.secret('Password'),
    token: field.secret('Token'),
    creds: field.secret('The text of a .creds file', { multiline: true }),
    tls: field.flag('Require TLS'),
    ca: { ...field.text('Certificate authority, as PEM'), multiline: true },
  },
  connector: {
    async open({ host, port, user, password, token, creds, tls, ca }, network, discard) {
      const address = await network.resolve(host);
      const { connect, credsAuthenticator } = await import('@nats-io/transport-node');
      const security = { ...(ca && { ca }), ...(!isIP(host) && { servername: host }) };
      const connection = await connect({
        servers: `${isIP(address) === 6 ? `[${address}]` : address}:${port}`,
        ...(user && { user, pass: password }),
        ...(token && { token }),
        ...(creds && { authenticator: credsAuthenticator(Buffer.from(creds)) }),
        ...(tls && { tls: security }),
        // The addresses that a cluster names have not passed the guard. The trigger connects again by itself.
        ignoreClusterUpdates: true,
        reconnect: false,
        pingInterval: 10_000,
        name: 'millrace',
      });
      void connection.closed().then(discard);
      return connection;
    },
    close: (connection) => connection.close(),
  },
});
