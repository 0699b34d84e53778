import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { defineCredential, field } from '@millrace/node-kit';

const CONNECT_TIMEOUT_MS = 30_000;

export const smtpCredential = defineCredential({
  name: 'smtp',
  displayName: 'SMTP',
  fields: {
    host: field.required('Host'),
    port: field.number('Port', 465),
    user: field.text('User'),
    password: field.secret('Password'),
    secure: {
      ...field.flag('TLS from the start', true),
      description: 'When off, STARTTLS is used if the server offers it.',
    },
    disableStartTls: field.flag('Never use STARTTLS'),
    hostName: field.text('The name to greet with'),
  },
  connector: {
    async open({ host, port, user, password, secure, disableStartTls, hostName }, network) {
      const target = { ...network.to(host), port, noDelay: true };
      const { createTransport } = await import('nodemailer');
      const getSocket = (
        _options: unknown,
        done: (error: Error | null, given?: { connection: Socket }) => void,
      ): void => {
        const connection = connect(target);
        once(connection, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) }).then(
          () => done(null, { connection }),
          (error: Error) => {
            connection.destroy();
            done(error.name === 'AbortError' ? new Error('no connection could be made in time') : error);
          },
        );
      };
      // Each pool connects only when it is used. A mail whose connection drops is left to the node's retry settings.
      const [strict, lenient] = [true, false].map((rejectUnauthorized) =>
        createTransport({
          pool: true,
          maxRequeues: 0,
          host,
          port,
          secure,
          ignoreTLS: disableStartTls,
          name: hostName || undefined,
          auth: user || password ? { user, pass: password } : undefined,
          tls: { rejectUnauthorized },
          getSocket,
        }),
      );
      return { strict: strict!, lenient: lenient! };
    },
    close: (pools) => Object.values(pools).forEach((pool) => pool.close()),
    check: ({ strict }) => strict.verify(),
  },
});
