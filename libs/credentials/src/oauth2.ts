import { hash } from 'node:crypto';
import {
  basicAuthorization,
  type HttpRequest,
  type HttpResponse,
  isObject,
  isSuccess,
  type Json,
  NodeError,
} from '@millrace/node-kit';
import { LRUCache } from 'lru-cache';
import qs from 'qs';
import type { DataOf } from './credential-types.ts';
import { redacted } from './redaction.ts';

type Client = DataOf<'oAuth2Api'>;
type Send = (request: HttpRequest) => Promise<HttpResponse>;

interface Token {
  value: string;
  expiresAt: number;
}

const EARLY_MS = 10_000;
const SHOWN_CHARACTERS = 300;

/** Each process keeps its own tokens. They go by the credential's content, so an edited one gets a new token. */
const tokens = new LRUCache<string, Promise<Token>>({ max: 1000 });

/** A token of the client credentials grant, other than the `refused` one. Calls that overlap share one fetch. */
export async function accessToken(client: Client, send: Send, refused?: string): Promise<string> {
  const key = hash('sha256', JSON.stringify(client));
  const known = tokens.get(key);
  if (known) {
    // A fetch may fail for its caller's own reasons, such as a stop, so its failure is not shared.
    const token = await known.catch(() => undefined);
    if (token && token.value !== refused && token.expiresAt > Date.now()) return token.value;
    if (token && tokens.get(key) !== known) return accessToken(client, send);
  }
  const fetching = fetchToken(client, send);
  tokens.set(key, fetching);
  return (await fetching).value;
}

async function fetchToken(client: Client, send: Send): Promise<Token> {
  const { accessTokenUrl: url, clientId, clientSecret = '', scope, authentication, ignoreSSLIssues } = client;
  const login = basicAuthorization(clientId, clientSecret);
  const fields = { grant_type: 'client_credentials', scope: scope || undefined };
  const inBody = authentication === 'body';
  const response = await send({
    method: 'POST',
    url,
    headers: {
      accept: 'application/json',
      'content-type': 'application/x-www-form-urlencoded',
      ...(!inBody && { authorization: login }),
    },
    body: qs.stringify(inBody ? { ...fields, client_id: clientId, client_secret: clientSecret } : fields),
    followRedirects: false,
    allowUnauthorizedCerts: ignoreSSLIssues,
  });
  if (!isSuccess(response)) {
    const description = redacted(response, [clientSecret, login]).body.toString().slice(0, SHOWN_CHARACTERS);
    throw new NodeError(`The OAuth2 token request was answered with status ${response.status}`, { description });
  }
  const { access_token: value, expires_in: seconds } = fieldsOf(response.body.toString());
  if (typeof value !== 'string') throw new NodeError('The answer to the OAuth2 token request has no access_token');
  return { value, expiresAt: Date.now() + (Number(seconds) || Infinity) * 1000 - EARLY_MS };
}

/** Some services answer with a form in place of JSON. */
function fieldsOf(text: string): Record<string, unknown> {
  try {
    const parsed = JSON.parse(text) as Json;
    return isObject(parsed) ? parsed : {};
  } catch {
    return qs.parse(text);
  }
}
