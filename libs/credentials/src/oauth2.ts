// The messages of OAuth2 (RFC 6749) and PKCE (RFC 7636). Where tokens are kept is the catalog's business.

import { hash } from 'node:crypto';
import {
  basicAuthorization,
  type HttpRequest,
  type HttpResponse,
  isObject,
  isSuccess,
  type Json,
  type JsonObject,
  NodeError,
  type OAuth2Settings,
  parseJson,
} from '@millrace/node-kit';
import qs from 'qs';
import type { DataOf } from './credential-types.ts';
import { redacted } from './redaction.ts';

export type OAuth2Client = DataOf<'oAuth2Api'> & Pick<OAuth2Settings, 'tokensAt'>;
export type Send = (request: HttpRequest) => Promise<HttpResponse>;

export type Tokens = {
  access: string;
  refresh?: string;
  /** When to stop using `access`, which is a little before it expires. Unset when the provider does not say. */
  renewAt?: number;
};

/** What an authorization must remember until its callback. */
export type Authorization = { redirectUri: string; verifier: string };

export const TOKEN_TIMEOUT_MS = 20_000;
const EARLY_MS = 30_000;
const SHOWN_CHARACTERS = 300;

/** The same for clients that may use each other's tokens. So a refresh token never goes to another provider. */
export function identityOf(client: OAuth2Client): string {
  const { grantType, accessTokenUrl, clientId, clientSecret, scope, additionalBodyProperties, oauthTokenData } = client;
  const asked = grantType === 'clientCredentials' ? [clientSecret, scope, additionalBodyProperties] : [];
  return hash('sha256', JSON.stringify([accessTokenUrl, clientId, oauthTokenData, asked]), 'base64url');
}

/** Where a person allows the client in. */
export function authorizationUrl(
  client: OAuth2Client,
  { redirectUri, verifier }: Authorization,
  state: string,
): string {
  const { grantType, authUrl, authQueryParameters, clientId, scope } = client;
  const challenge = { code_challenge: hash('sha256', verifier, 'base64url'), code_challenge_method: 'S256' };
  const url = new URL(authUrl!);
  const fields = {
    ...Object.fromEntries(url.searchParams),
    ...Object.fromEntries(new URLSearchParams(authQueryParameters)),
    response_type: 'code',
    client_id: clientId,
    redirect_uri: redirectUri,
    state,
    ...(scope && { scope }),
    ...(grantType === 'pkce' && challenge),
  };
  url.search = qs.stringify(fields);
  return url.href;
}

export function redeemCode(
  client: OAuth2Client,
  code: string,
  { redirectUri, verifier }: Authorization,
  send: Send,
): Promise<Tokens> {
  const proof = client.grantType === 'pkce' ? verifier : undefined;
  return requestTokens(
    client,
    { grant_type: 'authorization_code', redirect_uri: redirectUri },
    { code, code_verifier: proof },
    send,
  );
}

/** Tokens in place of `old`, without a person. */
export async function renewTokens(client: OAuth2Client, old: Tokens | undefined, send: Send): Promise<Tokens> {
  const { grantType, scope, sendAdditionalBodyProperties, additionalBodyProperties } = client;
  if (grantType === 'clientCredentials') {
    const more = (sendAdditionalBodyProperties ? parseJson(additionalBodyProperties || '{}') : {}) as JsonObject;
    return requestTokens(client, { grant_type: 'client_credentials', scope: scope || undefined }, more, send);
  }
  if (!old?.refresh) {
    const fault = old ? 'has expired, and the provider gave no refresh token' : 'is not connected to an account';
    throw new NodeError(`The OAuth2 credential ${fault}`, { description: 'Authorize the credential.' });
  }
  const tokens = await requestTokens(client, { grant_type: 'refresh_token' }, { refresh_token: old.refresh }, send);
  return { ...tokens, refresh: tokens.refresh ?? old.refresh };
}

/** Those of a credential that was exported from n8n. Their age is not known, so they are used until refused. */
export function importedTokens({ oauthTokenData }: OAuth2Client): Tokens | undefined {
  return oauthTokenData && { access: oauthTokenData.access_token, refresh: oauthTokenData.refresh_token };
}

async function requestTokens(client: OAuth2Client, grant: object, secrets: object, send: Send): Promise<Tokens> {
  const { accessTokenUrl: url, clientId, clientSecret, authentication, ignoreSSLIssues } = client;
  const login = basicAuthorization(clientId, clientSecret ?? '');
  const inBody = authentication === 'body' || !clientSecret;
  const askedAt = Date.now();
  const response = await send({
    method: 'POST',
    url,
    headers: {
      accept: 'application/json',
      'content-type': 'application/x-www-form-urlencoded',
      ...(!inBody && { authorization: login }),
    },
    body: qs.stringify({
      ...grant,
      ...secrets,
      ...(inBody && { client_id: clientId, client_secret: clientSecret || undefined }),
    }),
    followRedirects: false,
    timeoutMs: TOKEN_TIMEOUT_MS,
    allowUnauthorizedCerts: ignoreSSLIssues,
  });
  const {
    access_token: access,
    refresh_token: refresh,
    expires_in: seconds,
    error,
  } = fieldsOf(response.body.toString(), client.tokensAt);
  // Some providers refuse with status 200.
  if (!isSuccess(response) || (error && !access)) {
    const description = redacted(response, [clientSecret, login, secrets]).body.toString().slice(0, SHOWN_CHARACTERS);
    const advice = error === 'invalid_grant' ? '. Authorize the credential again' : '';
    throw new NodeError(`The OAuth2 token request was refused with status ${response.status}${advice}`, {
      description,
    });
  }
  if (typeof access !== 'string') throw new NodeError('The answer to the OAuth2 token request has no access_token');
  const lifeMs = Number(seconds) * 1000;
  return {
    access,
    refresh: typeof refresh === 'string' && refresh !== '' ? refresh : undefined,
    renewAt: lifeMs > 0 ? askedAt + Math.max(lifeMs - EARLY_MS, lifeMs / 2) : undefined,
  };
}

/** Some services answer with a form in place of JSON. */
function fieldsOf(text: string, tokensAt = ''): Record<string, unknown> {
  try {
    const parsed = JSON.parse(text) as Json;
    if (!isObject(parsed)) return {};
    return isObject(parsed[tokensAt]) ? parsed[tokensAt] : parsed;
  } catch {
    return qs.parse(text);
  }
}
