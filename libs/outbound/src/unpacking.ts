import { headerOf, type HttpHead, type HttpResponse, type NodeError, unpackers } from '@millrace/node-kit';
import { callError } from './call-error.ts';

export function encodingOf({ headers }: HttpHead): string {
  return headerOf(headers, 'content-encoding')?.toLowerCase() ?? '';
}

/** A file has been unpacked on its way into the store, so only its headers are left to mend. */
export async function unpacked(response: HttpResponse, url: URL, maxBytes: number): Promise<HttpResponse> {
  const unpacker = unpackers.get(encodingOf(response));
  if (!unpacker || (response.body.length === 0 && !response.file)) return response;
  const body = response.file ? response.body : await unpacker(response.body, maxBytes);
  if (!body) throw tooLarge(url, maxBytes);
  const { 'content-encoding': _encoding, 'content-length': _length, ...headers } = response.headers;
  return { ...response, headers, body };
}

export function tooLarge({ origin }: URL, maxBytes: number): NodeError {
  return callError('ERR_REPLY_TOO_LARGE', `The reply from ${origin} is larger than the limit of ${maxBytes} bytes`);
}
