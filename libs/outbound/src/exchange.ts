import { unescape } from 'node:querystring';
import { Readable } from 'node:stream';
import {
  basicAuthorization,
  headerOf,
  type HttpHead,
  type HttpRequest,
  type HttpResponse,
  isStreamed,
  isSuccess,
} from '@millrace/node-kit';
import type { Dispatcher } from 'undici';
import type { Deadline } from './deadline.ts';
import { Download } from './download.ts';
import { tooLarge } from './unpacking.ts';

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
  beforeSend?: () => void,
): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    const { method } = request;
    const body = isStreamed(request.body) ? Readable.from(request.body.open(), { objectMode: false }) : request.body;
    const chunks: Buffer[] = [];
    let size = 0;
    let head: HttpHead;
    let download: Download | undefined;
    pool.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers: headersFor(url, request), body },
      {
        onRequestStart(controller) {
          try {
            // The time may have run out while the connection was being made; nothing must be sent then.
            if (deadline.reason) throw deadline.reason;
            beforeSend?.();
            deadline.onCutOff = (reason) => controller.abort(reason);
          } catch (reason) {
            controller.abort(reason as Error);
          }
        },
        onResponseStart(controller, status, headers, statusMessage = '') {
          head = { status, statusMessage, headers };
          if (method !== 'HEAD' && Number(headers['content-length']) > maxBytes)
            controller.abort(tooLarge(url, maxBytes));
        },
        onResponseData(controller, chunk) {
          const save = size === 0 && chunk.length > 0 && isSuccess(head) ? request.saverFor?.(head) : undefined;
          if (save) {
            download = new Download(controller, head, save, url, maxBytes);
            download.file.catch((error: Error) => controller.abort(error));
          }
          size += chunk.length;
          if (size > maxBytes) controller.abort(tooLarge(url, maxBytes));
          else if (download) download.add(chunk);
          else chunks.push(chunk);
        },
        onResponseEnd() {
          deadline.onCutOff = undefined;
          const response = { ...head, body: Buffer.concat(chunks) };
          download?.end();
          resolve(download?.file.then((file) => ({ ...response, file })) ?? response);
        },
        onResponseError(_controller, error) {
          download?.fail(error);
          reject(error);
        },
      },
    );
  });
}

function headersFor({ username, password }: URL, { headers = {}, body }: HttpRequest): Record<string, string> {
  const all = { ...headers };
  if (isStreamed(body)) all['content-length'] = String(body.bytes);
  for (const [name, value] of DEFAULT_HEADERS) if (headerOf(headers, name) === undefined) all[name] = value;
  if ((username || password) && headerOf(headers, 'authorization') === undefined) {
    all.authorization = basicAuthorization(unescape(username), unescape(password));
  }
  return all;
}
