import { PASSWORD, type TestServer } from '@millrace/servers/testing';
import { ImapFlow } from 'imapflow';
import { portOf } from './rig.ts';

export const imapLogin = (server: TestServer, user: string) => ({
  host: '127.0.0.1',
  port: portOf(server),
  user,
  password: PASSWORD,
  secure: false,
});

export const mailText = (subject: string, more = '\r\nHello') =>
  `From: Ada <ada@example.com>\r\nTo: desk@example.com\r\nSubject: ${subject}\r\n${more}`;

/** A user's inbox, as another mail program sees it. */
export async function openInbox(server: TestServer, user: string) {
  const session = new ImapFlow({ ...imapLogin(server, user), auth: { user, pass: PASSWORD }, logger: false });
  await session.on('error', () => {}).connect();
  await session.mailboxOpen('INBOX');
  return {
    deliver: (text: string, flags: string[] = []) => session.append('INBOX', text, flags),
    unread: async () => (await session.noop(), (await session.search({ seen: false })) as number[]).length,
    [Symbol.dispose]: () => session.close(),
  };
}
