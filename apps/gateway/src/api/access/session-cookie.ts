import type { Config } from '@millrace/config';
import { stringifySetCookie } from 'cookie';
import type { FastifyReply } from 'fastify';
import { SESSION_COOKIE, SESSION_MS } from './accounts.ts';

/** An empty token removes the cookie. Its path keeps it out of webhooks, whose headers are stored. */
export function setSessionCookie(reply: FastifyReply, { publicUrl }: Config, token: string): void {
  const cookie = stringifySetCookie({
    name: SESSION_COOKIE,
    value: token,
    path: '/api/',
    httpOnly: true,
    sameSite: 'strict',
    secure: publicUrl.startsWith('https:'),
    maxAge: token ? SESSION_MS / 1000 : 0,
  });
  void reply.header('set-cookie', cookie);
}
