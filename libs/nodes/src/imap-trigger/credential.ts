import { defineCredential, field } from '@millrace/node-kit';
import type { ImapFlow } from 'imapflow';

/** A session has a mailbox selected and waits in it, so no two triggers can share one. */
type WithSession = <T>(use: (session: ImapFlow) => Promise<T>, allowUnauthorizedCerts?: boolean) => Promise<T>;

export const imapCredential = defineCredential({
  name: 'imap',
  displayName: 'IMAP',
  fields: {
    host: field.required('Host'),
    port: field.number('Port', 993),
    user: field.required('User'),
    password: field.secret('Password'),
    secure: {
      ...field.flag('TLS from the start', true),
      description: 'When off, STARTTLS is used if the server offers it.',
    },
    allowUnauthorizedCerts: field.flag('Accept a certificate that does not verify'),
  },
  connector: {
    async open({ host, port, user, password, secure, allowUnauthorizedCerts }, network): Promise<WithSession> {
      const { lookup } = network.to(host);
      const { ImapFlow } = await import('imapflow');
      return async (use, isLenient) => {
        // These are the socket's options, with TLS or without.
        const tls = { lookup, rejectUnauthorized: !(allowUnauthorizedCerts || isLenient) };
        const session = new ImapFlow({
          host,
          port,
          secure,
          tls,
          auth: { user, pass: password },
          logger: false,
          disableAutoIdle: true,
        });
        // A connection that drops fails its command too.
        session.on('error', () => {});
        try {
          await session.connect();
          return await use(session);
        } catch (error) {
          const { responseText } = error as { responseText?: string };
          throw responseText ? new Error(responseText) : error;
        } finally {
          session.close();
        }
      };
    },
    close: () => {},
    check: (withSession) => withSession((session) => session.noop()),
  },
});
