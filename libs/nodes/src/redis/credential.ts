import { isIP } from 'node:net';
import { defineCredential, field } from '@millrace/node-kit';

/** Sends one command. Commands of the same moment share a round trip. */
export type Send = <Reply>(...command: string[]) => Promise<Reply>;

export const redisCredential = defineCredential({
  name: 'redis',
  displayName: 'Redis',
  fields: {
    host: field.text('Host', 'localhost'),
    port: field.number('Port', 6379),
    database: field.number('Database', 0),
    user: field.text('User'),
    password: field.secret('Password'),
    ssl: field.flag('TLS'),
    disableTlsVerification: field.flag('Accept a certificate that does not verify'),
  },
  connector: {
    async open({ host, port, database, user, password, ssl, disableTlsVerification }, network, discard) {
      const plain = { ...network.to(host), port, reconnectStrategy: false as const };
      const tls = {
        tls: true as const,
        rejectUnauthorized: !disableTlsVerification,
        servername: isIP(host) ? undefined : host,
      };
      const { createClient } = await import('@redis/client');
      const client = createClient({
        RESP: 2,
        socket: ssl ? { ...plain, ...tls } : plain,
        database,
        username: user || undefined,
        password: password || undefined,
      });
      await client.on('error', discard).connect();
      const send: Send = (...command) => client.sendCommand(command);
      return { send, destroy: () => client.destroy() };
    },
    close: ({ destroy }) => destroy(),
    check: ({ send }) => send('PING'),
  },
});
