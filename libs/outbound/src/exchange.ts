import { unescape } from 'node:querystring';
import {
  basicAuthorization,
  headerOf,
  type HttpRequest,
  type HttpResponse,
  type NodeError,
  unpackers,
} from '@millrace/node-kit';
import type { Dispatcher } from 'undici';
import { callError } from './call-error.ts';
import type { Deadline } from './deadline.ts';

const DEFAULT_HEADERS = Object.entries({
  accept: '*/*',
  'accept-encoding': 'gzip, deflate, br',
  'user-agent': 'Millrace',
});

/** One request and its reply, still packed. undici's handler interface spares each call a stream. */
export function exchange(
  pool: Dispatcher,
  url: URL,
  request: HttpRequest,
  maxBytes: number,
  deadline: Deadline,
): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    const { method, body } = request;
    const chunks: Buffer[] = [];
    let size = 0;
    let head: Omit<HttpResponse, 'body'>;
    pool.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers: headersFor(url, request), body },
      {
        onRequestStart(controller) {
          // The time may have run out while the connection was being made; nothing must be sent then.
          if (deadline.reason) controller.abort(deadline.reason);
          else deadline.onCutOff = (reason) => controller.abort(reason);
        },
        onResponseStart(controller, status, headers, statusMessage = '') {
          head = { status, statusMessage, headers };
          if (method !== 'HEAD' && Number(headers['content-length']) > maxBytes)
            controller.abort(tooLarge(url, maxBytes));
        },
        onResponseData(controller, chunk) {
          size += chunk.length;
          if (size > maxBytes) controller.abort(tooLarge(url, maxBytes));
          else chunks.push(chunk);
        },
        onResponseEnd() {
          deadline.onCutOff = undefined;
          resolve({ ...head, body: Buffer.concat(chunks, size) });
        },
        onResponseError: (_controller, error) => reject(error),
      },
    );
  });
}

function headersFor({ username, password }: URL, { headers = {} }: HttpRequest): Record<string, string> {
  const all = { ...headers };
  for (const [name, value] of DEFAULT_HEADERS) if (headerOf(headers, name) === undefined) all[name] = value;
  if ((username || password) && headerOf(headers, 'authorization') === undefined) {
    all.authorization = basicAuthorization(unescape(username), unescape(password));
  }
  return all;
}

export async function unpacked(response: HttpResponse, url: URL, maxBytes: number): Promise<HttpResponse> {
  const unpacker = unpackers.get(headerOf(response.headers, 'content-encoding')?.toLowerCase() ?? '');
  if (!unpacker || response.body.length === 0) return response;
  const body = await unpacker(response.body, maxBytes);
  if (!body) throw tooLarge(url, maxBytes);
  const { 'content-encoding': _encoding, 'content-length': _length, ...headers } = response.headers;
  return { ...response, headers, body };
}

function tooLarge({ origin }: URL, maxBytes: number): NodeError {
  return callError('ERR_REPLY_TOO_LARGE', `The reply from ${origin} is larger than the limit of ${maxBytes} bytes`);
}
