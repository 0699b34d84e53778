import {
  decodeText,
  headerOf,
  isSuccess,
  type JsonObject,
  mediaTypeOf,
  messageOf,
  NodeError,
  type Outside,
  refusalOf,
} from '@millrace/node-kit';
import { namesIn } from '../lists/names.ts';

export interface FeedOptions {
  ignoreSSL?: boolean;
  customFields?: string;
}

const ACCEPT = 'application/rss+xml, application/atom+xml, application/xml;q=0.9, */*;q=0.5';
const TIMEOUT_MS = 60_000;

/** The entries of an RSS or Atom feed, in its order. */
export async function readFeed(
  outside: Outside,
  url: string,
  { ignoreSSL, customFields }: FeedOptions = {},
): Promise<JsonObject[]> {
  const headers = { accept: ACCEPT, 'user-agent': 'Millrace' };
  const response = await outside.http({
    method: 'GET',
    url,
    headers,
    timeoutMs: TIMEOUT_MS,
    allowUnauthorizedCerts: ignoreSSL,
  });
  if (!isSuccess(response)) throw refusalOf(response);
  const declared = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/.exec(response.body.toString('latin1', 0, 200))?.[1];
  const charset = mediaTypeOf(headerOf(response.headers, 'content-type')).charset ?? declared;
  const { default: Parser } = await import('rss-parser');
  try {
    const parser = new Parser({ customFields: { item: namesIn(customFields) } });
    const { items } = await parser.parseString(decodeText(response.body, charset).trimStart());
    return JSON.parse(JSON.stringify(items)) as JsonObject[];
  } catch (error) {
    throw new NodeError('The answer is not an RSS or Atom feed', { description: messageOf(error) });
  }
}
