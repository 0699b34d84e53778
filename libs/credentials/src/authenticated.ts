import { type HttpRequest, type HttpResponse, isSuccess, type JsonObject } from '@millrace/node-kit';
import { type Additions, additionsOf, authorization, signed } from './additions.ts';
import type { DataOf } from './credential-types.ts';
import { challengeOf, digestAuthorization } from './digest.ts';
import { redacted } from './redaction.ts';

type Send = (request: HttpRequest) => Promise<HttpResponse>;

/** Makes a call with a credential. A scheme that starts with a challenge sends twice. */
export async function authenticated(
  request: HttpRequest,
  type: string,
  data: JsonObject,
  send: Send,
): Promise<HttpResponse> {
  if (type !== 'httpDigestAuth') return sendSigned(request, additionsOf(type, data), send);
  const response = await send(request);
  const challenge = challengeOf(response);
  if (!challenge) return response;
  return sendSigned(request, authorization(digestAuthorization(request, challenge, data as DataOf<typeof type>)), send);
}

async function sendSigned(request: HttpRequest, additions: Additions, send: Send): Promise<HttpResponse> {
  const response = await send(signed(request, additions));
  if (isSuccess(response)) return response;
  const { headers, query, body } = additions;
  return redacted(response, [headers?.map(({ value }) => value), query, body]);
}
