// HTTP Digest authentication, RFC 7616.

import { createHash, hash, randomBytes } from 'node:crypto';
import { type HttpRequest, type HttpResponse, isStreamed, NodeError } from '@millrace/node-kit';
import type { DataOf } from './credential-types.ts';

const CHALLENGE = /(?:^|,)\s*digest\s+(.*)/i;
const PARAMETER = /\b([\w-]+)=(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g;
const HASHES = new Map([
  ['MD5', 'md5'],
  ['SHA-256', 'sha256'],
  ['SHA-512-256', 'sha512-256'],
]);
/** Each nonce is used for one request. */
const NONCE_COUNT = '00000001';

export type Challenge = Partial<Record<'realm' | 'nonce' | 'opaque' | 'qop' | 'algorithm', string>>;

/** The first digest challenge of a 401, which is the one that the server prefers. */
export function challengeOf({ status, headers }: HttpResponse): Challenge | undefined {
  const offered = status === 401 ? [headers['www-authenticate'] ?? []].flat().join(', ') : '';
  const text = CHALLENGE.exec(offered)?.[1]?.split(/,\s*digest\s/i)[0];
  if (text === undefined) return undefined;
  return Object.fromEntries(
    text
      .matchAll(PARAMETER)
      .map(([, name, quoted, bare]) => [name!.toLowerCase(), quoted?.replace(/\\(.)/g, '$1') ?? bare]),
  );
}

/** The `Authorization` header that answers a challenge. */
export async function digestAuthorization(
  { method, url, body }: HttpRequest,
  { realm = '', nonce = '', opaque, qop: offered, algorithm = 'MD5' }: Challenge,
  { user, password = '' }: DataOf<'httpDigestAuth'>,
  cnonce = randomBytes(16).toString('hex'),
): Promise<string> {
  const [, family = '', session] = /^(.*?)(-SESS)?$/.exec(algorithm.toUpperCase())!;
  const hashName = HASHES.get(family);
  if (!hashName) throw new NodeError(`The server asks for the digest algorithm ${algorithm}, which is not supported`);
  const digest = (...parts: string[]): string => hash(hashName, parts.join(':'));

  const { pathname, search } = new URL(url);
  const uri = pathname + search;
  const qop = offered && (offered.split(/\s*,\s*/).includes('auth') ? 'auth' : 'auth-int');
  const login = digest(user, realm, password);
  const secret = session ? digest(login, nonce, cnonce) : login;
  const target = qop === 'auth-int' ? digest(method, uri, await hashOfBody(hashName, body)) : digest(method, uri);
  const response = qop ? digest(secret, nonce, NONCE_COUNT, cnonce, qop, target) : digest(secret, nonce, target);

  const quoted = Object.entries({ username: user, realm, nonce, uri, response, opaque, cnonce: qop && cnonce }).flatMap(
    ([name, value]) => (value === undefined ? [] : [`${name}="${value.replace(/["\\]/g, '\\$&')}"`]),
  );
  return `Digest ${[...quoted, `algorithm=${algorithm}`, ...(qop ? [`qop=${qop}`, `nc=${NONCE_COUNT}`] : [])].join(', ')}`;
}

async function hashOfBody(hashName: string, body: HttpRequest['body'] = ''): Promise<string> {
  const hasher = createHash(hashName);
  for await (const piece of isStreamed(body) ? body.open() : [body]) hasher.update(piece);
  return hasher.digest('hex');
}
