import { type HttpRequest, type HttpResponse, isSuccess, type JsonObject } from '@millrace/node-kit';
import { type Additions, additionsOf, authorization, signed } from './additions.ts';
import type { DataOf } from './credential-types.ts';
import { challengeOf, digestAuthorization } from './digest.ts';
import { accessToken } from './oauth2.ts';
import { redacted } from './redaction.ts';

type Send = (request: HttpRequest) => Promise<HttpResponse>;

/** Makes a call with a credential. A scheme that starts with a challenge sends twice. */
export async function authenticated(
  request: HttpRequest,
  type: string,
  data: JsonObject,
  send: Send,
): Promise<HttpResponse> {
  if (type === 'oAuth2Api') return sendWithToken(request, data as DataOf<typeof type>, send);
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

async function sendWithToken(request: HttpRequest, client: DataOf<'oAuth2Api'>, send: Send): Promise<HttpResponse> {
  const token = await accessToken(client, send);
  const response = await sendSigned(request, authorization(`Bearer ${token}`), send);
  if (response.status !== (client.tokenExpiredStatusCode ?? 401)) return response;
  return sendSigned(request, authorization(`Bearer ${await accessToken(client, send, token)}`), send);
}

async function sendSigned(request: HttpRequest, additions: Additions, send: Send): Promise<HttpResponse> {
  const response = await send(signed(request, additions));
  if (isSuccess(response)) return response;
  const { headers, query, body } = additions;
  return redacted(response, [headers?.map(({ value }) => value), query, body]);
}
