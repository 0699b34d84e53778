import {
  type Additions,
  type CredentialDefinition,
  type HttpRequest,
  type HttpResponse,
  isSuccess,
  type JsonObject,
} from '@millrace/node-kit';
import { additionsOf, authorization, signed } from './additions.ts';
import type { DataOf } from './credential-types.ts';
import { secretsOf } from './defined-types.ts';
import { challengeOf, digestAuthorization } from './digest.ts';
import type { OAuth2Client, Send } from './oauth2.ts';
import { redacted } from './redaction.ts';

/** Gives an OAuth2 credential's access token, other than the `refused` one. */
type TokenSource = (refused?: string) => Promise<string>;

/** Makes a call with a credential. A scheme that starts with a challenge sends twice. */
export async function authenticated(
  request: HttpRequest,
  type: string,
  data: JsonObject,
  send: Send,
  accessToken: TokenSource,
  definition?: CredentialDefinition,
): Promise<HttpResponse> {
  if (type === 'oAuth2Api' || definition?.oauth2)
    return sendWithToken(request, data as OAuth2Client, send, accessToken);
  if (definition?.authenticate) {
    return sendSigned(request, await definition.authenticate(data, request, send), send, secretsOf(definition, data));
  }
  if (type !== 'httpDigestAuth') return sendSigned(request, additionsOf(type, data), send);
  const response = await send(request);
  const challenge = challengeOf(response);
  if (!challenge) return response;
  return sendSigned(
    request,
    authorization(await digestAuthorization(request, challenge, data as DataOf<typeof type>)),
    send,
  );
}

async function sendWithToken(
  request: HttpRequest,
  client: OAuth2Client,
  send: Send,
  accessToken: TokenSource,
): Promise<HttpResponse> {
  const token = await accessToken();
  const response = await sendSigned(request, authorization(`Bearer ${token}`), send);
  if (response.status !== (client.tokenExpiredStatusCode ?? 401)) return response;
  return sendSigned(request, authorization(`Bearer ${await accessToken(token)}`), send);
}

async function sendSigned(
  request: HttpRequest,
  additions: Additions,
  send: Send,
  secrets: string[] = [],
): Promise<HttpResponse> {
  const response = await send(signed(request, additions));
  if (isSuccess(response)) return response;
  const { headers, query, body } = additions;
  return redacted(response, [headers?.map(({ value }) => value), query, body, secrets]);
}
