import { hash, timingSafeEqual } from 'node:crypto';
import {
  headerOf,
  type IncomingRequest,
  type JsonObject,
  NodeError,
  toText,
  verifyJwt,
  type WebhookSignature,
} from '@millrace/node-kit';
import { Refusal } from './refusal.ts';
import { checkSignature } from './signatures.ts';

type Headers = IncomingRequest['headers'];

/** Who got in: the header that held the secret, and the claims of a token. */
export interface Login {
  header: string;
  claims?: JsonObject;
}

interface Scheme {
  credentialType: string;
  /** Throws `Refusal` for a stranger. */
  check(request: IncomingRequest, credential: JsonObject): Login | Promise<Login>;
}

const BASIC_CHALLENGE = { 'www-authenticate': 'Basic realm="Webhook", charset="UTF-8"' };
const BEARER_CHALLENGE = { 'www-authenticate': 'Bearer realm="Webhook"' };

/** Compares digests, so that the time taken shows neither the secret nor its length. */
function isSecret(given: Buffer | string, secret: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'));
}

function authorization(headers: Headers, scheme: RegExp): string | undefined {
  return scheme.exec(headerOf(headers, 'authorization') ?? '')?.[1];
}

/** A credential left blank must not match a caller who sends nothing. */
function required(credential: JsonObject, field: string): string {
  const value = toText(credential[field]);
  if (value === '') throw new NodeError(`The webhook's credential has no ${field}`);
  return value;
}

function checkBasic({ headers }: IncomingRequest, credential: JsonObject): Login {
  const login = `${required(credential, 'user')}:${required(credential, 'password')}`;
  const given = Buffer.from(authorization(headers, /^basic +(\S+)$/i) ?? '', 'base64');
  if (!isSecret(given, login)) throw new Refusal(401, 'The user or password is missing or wrong', BASIC_CHALLENGE);
  return { header: 'authorization' };
}

function checkHeader({ headers }: IncomingRequest, credential: JsonObject): Login {
  const header = required(credential, 'name').toLowerCase();
  if (!isSecret(headerOf(headers, header) ?? '', required(credential, 'value'))) {
    throw new Refusal(403, 'The authentication header is missing or wrong');
  }
  return { header };
}

async function checkJwt({ headers }: IncomingRequest, credential: JsonObject): Promise<Login> {
  const token = authorization(headers, /^bearer +(\S+)$/i);
  if (!token) throw new Refusal(401, 'A bearer token is needed', BEARER_CHALLENGE);
  const claims = await verifyJwt(token, credential);
  if (!claims) throw new Refusal(403, 'The token is not valid, or has expired');
  return { header: 'authorization', claims };
}

export const schemes: Record<'basicAuth' | 'headerAuth' | 'jwtAuth' | 'signature', Scheme> = {
  basicAuth: { credentialType: 'httpBasicAuth', check: checkBasic },
  headerAuth: { credentialType: 'httpHeaderAuth', check: checkHeader },
  jwtAuth: { credentialType: 'jwtAuth', check: checkJwt },
  signature: {
    credentialType: 'webhookSignature',
    check: async (request, credential) => ({ header: await checkSignature(request, credential as WebhookSignature) }),
  },
};
