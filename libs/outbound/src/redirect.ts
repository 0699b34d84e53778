import { headerOf, type HttpRequest, type HttpResponse } from '@millrace/node-kit';
import { callError } from './call-error.ts';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const ORIGIN_BOUND_HEADER = /^(?:authorization|cookie|proxy-authorization)$/i;
const HOST_HEADER = /^host$/i;
const BODY_HEADER = /^content-/i;

/** The request that a reply sends the caller on to, if any. `first` is the URL that the call began with. */
export function redirected(
  request: HttpRequest,
  from: URL,
  { status, headers }: HttpResponse,
  first: URL,
): HttpRequest | undefined {
  const location = REDIRECTS.has(status) ? headerOf(headers, 'location') : undefined;
  if (location === undefined) return undefined;
  const to = URL.parse(location, from.href);
  if (to?.protocol !== 'http:' && to?.protocol !== 'https:') {
    throw callError('ERR_BAD_REDIRECT', `${from.origin} redirects to something that is not an HTTP URL`);
  }
  let next = request;
  if (to.origin !== from.origin) {
    if (!request.sendCredentialsOnCrossOriginRedirect) {
      dropSignedQuery(to, request, first);
      next = anonymous(request);
    }
    next = without(next, HOST_HEADER);
  }
  const becomesGet = status === 303 ? request.method !== 'HEAD' : status < 303 && request.method === 'POST';
  return { ...(becomesGet ? asGet(next) : next), url: to.href };
}

function without(request: HttpRequest, names: RegExp): HttpRequest {
  const kept = Object.entries(request.headers ?? {}).filter(([name]) => !names.test(name));
  return { ...request, headers: Object.fromEntries(kept) };
}

function asGet(request: HttpRequest): HttpRequest {
  const { unsigned } = request;
  return { ...without(request, BODY_HEADER), method: 'GET', body: undefined, unsigned: unsigned && asGet(unsigned) };
}

/** Once dropped, credentials stay dropped, even when a later redirect leads back. */
function anonymous(request: HttpRequest): HttpRequest {
  const { certificates } = request;
  return {
    ...without(request.unsigned ?? request, ORIGIN_BOUND_HEADER),
    certificates: certificates && { ca: certificates.ca },
  };
}

/** Servers often copy the query into a redirect, and with it what a credential added. */
function dropSignedQuery(to: URL, { unsigned }: HttpRequest, first: URL): void {
  if (!unsigned) return;
  const own = new URL(unsigned.url).searchParams;
  for (const [name, value] of first.searchParams) {
    if (!own.has(name, value) && to.searchParams.has(name, value)) to.searchParams.delete(name, value);
  }
}
