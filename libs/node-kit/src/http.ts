import { type BinaryFile, NodeError } from '@millrace/workflow';
import type { ByteStream } from './files.ts';

/** What a client shows of itself, and whom it trusts, as PEM text. */
export interface Certificates {
  ca?: string;
  cert?: string;
  key?: string;
  passphrase?: string;
}

/** A body that is never held whole. It is opened anew for each redirect or challenge that makes the call repeat. */
export interface StreamedBody {
  bytes: number;
  open(): ByteStream;
}

export type SaveFile = (content: ByteStream) => Promise<BinaryFile>;

export interface HttpRequest {
  method: string;
  url: string;
  /** Names in any case, each once. */
  headers?: Record<string, string>;
  body?: Uint8Array | string | StreamedBody;
  /** Asked for a successful reply that has a body. What it gives stores that body as it arrives. */
  saverFor?(head: HttpHead): SaveFile | undefined;
  /** For the whole call, with its redirects and the reply's body. Default 300,000. */
  timeoutMs?: number;
  /** Default true. When false, a redirect is handed over like any other reply. */
  followRedirects?: boolean;
  /** One more fails the call. Default 21. */
  maxRedirects?: number;
  /** Lets credentials follow a redirect to another origin. Default false. */
  sendCredentialsOnCrossOriginRedirect?: boolean;
  /** Accepts a server whose certificate does not verify. Default false. */
  allowUnauthorizedCerts?: boolean;
  certificates?: Certificates;
  /** The URL of an HTTP or HTTPS proxy. */
  proxy?: string;
  /** Signs the request with the node's credential of this type. */
  credentialType?: string;
  /** For a credential that gets a token for each purpose, such as a service account. */
  scope?: string;
  /** Set on a signed request: what it was before, which is all that another origin may see. */
  unsigned?: HttpRequest;
}

export interface HttpHead {
  status: number;
  statusMessage: string;
  /** Names in lower case. */
  headers: Record<string, string | string[] | undefined>;
}

export interface HttpResponse extends HttpHead {
  /** Unpacked. Empty when it has become `file`. */
  body: Buffer;
  file?: BinaryFile;
}

export function isStreamed(body: HttpRequest['body']): body is StreamedBody {
  return typeof body === 'object' && 'open' in body;
}

export function isSuccess({ status }: HttpHead): boolean {
  return status >= 200 && status < 300;
}

/** The error does not show the text, which may hold a secret. */
export function httpUrlOf(text: string, parameter = 'url'): URL {
  const url = URL.parse(text);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  const fault = /^\s*https?:\/\//i.test(text) ? 'has no valid host or port' : 'must start with http:// or https://';
  throw new NodeError(`The ${parameter === 'url' ? 'URL' : `${parameter} URL`} ${text.trim() ? fault : 'is empty'}`, {
    parameter,
  });
}

/** Adds encoded pairs after the URL's own query, which stays as it was written. */
export function withQuery(text: string, query: string): string {
  if (query === '') return text;
  const url = httpUrlOf(text);
  url.search += url.search ? `&${query}` : query;
  return url.href;
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}
