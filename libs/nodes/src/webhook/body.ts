import { Readable } from 'node:stream';
import {
  type BinaryFile,
  type ByteStream,
  decodeText,
  fileNameOf,
  headerOf,
  type IncomingRequest,
  type Json,
  mediaTypeOf,
  type MediaType,
  parseJson,
  unpackers,
  type WebhookContext,
} from '@millrace/node-kit';
import { parseXml } from '../xml/parse.ts';
import type { RequestParameters } from './description.ts';
import { fieldsOf } from './fields.ts';
import { byKey, parseMultipart } from './multipart.ts';
import { malformed, tooLarge } from './refusal.ts';

type Context = WebhookContext<RequestParameters>;
type Headers = IncomingRequest['headers'];

export interface Payload {
  /** Unset when version 1 drops a body that it cannot parse. */
  body: Json | undefined;
  binary?: Record<string, BinaryFile>;
}

const XML_TYPE = /[/+]xml$/;
const XML_LAYOUT = { explicitArray: false, normalize: true, normalizeTags: true };

const PARSERS = new Map<string, (text: string) => Json | Promise<Json>>([
  ['application/json', parseJson],
  ['application/x-www-form-urlencoded', (text) => fieldsOf(new URLSearchParams(text))],
  ['text/plain', (text) => text],
]);

function parserOf(type: string): ReturnType<typeof PARSERS.get> {
  if (type.endsWith('+json')) return parseJson;
  return PARSERS.get(type) ?? (XML_TYPE.test(type) ? (text) => parseXml(text, XML_LAYOUT) : undefined);
}

/**
 * What a request's body gives the item. What only becomes files is streamed, unless it is packed.
 * Throws `Refusal` for a body that is malformed or too large.
 */
export async function readBody(request: IncomingRequest, context: Context): Promise<Payload> {
  const { headers, limits } = request;
  const { options } = context.parameters;
  const media = mediaTypeOf(headers['content-type'] as string | undefined);
  const isForm = media.type === 'multipart/form-data' && !options.binaryData;
  const parser = options.binaryData ? undefined : parserOf(media.type);
  const isKept = isForm || options.binaryData || options.rawBody || context.version > 1;
  const hasBody = Boolean(headers['transfer-encoding']) || Number(headers['content-length']) > 0;
  const isPacked = unpackers.has(encodingOf(headers));

  if (!parser && isKept && hasBody && !isPacked) {
    const content = request.stream(isForm ? limits.uploadBytes : limits.fileBytes);
    if (isForm) return readForm(content, request, context);
    const binary = await asFile(content, media, headers, context);
    return options.rawBody || Object.values(binary)[0]!.bytes > 0 ? { body: {}, binary } : { body: {} };
  }

  const sent = await request.body();
  const bytes = isPacked && sent.length > 0 ? await request.expand(() => unpack(sent, request)) : sent;
  if (bytes.length === 0 && !options.rawBody) return { body: {} };
  if (isForm) return readForm(Readable.from(bytes), request, context);
  let body: Json | undefined;
  try {
    if (parser && bytes.length > 0) body = await parser(decodeText(bytes, media.charset));
  } catch (error) {
    throw malformed(media.type, error);
  }
  // n8n gives a `+json` body as a file only, so workflows that read the file must still find it.
  if (!isKept || (parser && !options.rawBody && !media.type.endsWith('+json'))) return { body };
  return { body: body === undefined ? {} : body, binary: await asFile(bytes, media, headers, context) };
}

/** Senders put all sorts into this header, such as `identity` or a charset, for a body that is not packed. */
function encodingOf(headers: Headers): string {
  return String(headers['content-encoding'] ?? '').toLowerCase();
}

async function unpack(sent: Buffer, { headers, limits }: IncomingRequest): Promise<Buffer> {
  const encoding = encodingOf(headers);
  const bytes = await unpackers.get(encoding)!(sent, limits.bodyBytes).catch((error: unknown) => {
    throw malformed(encoding, error);
  });
  if (!bytes) throw tooLarge('The unpacked body', limits.bodyBytes);
  return bytes;
}

async function asFile(
  content: Buffer | ByteStream,
  { type: mimeType }: MediaType,
  headers: Headers,
  { files, parameters: { options } }: Context,
): Promise<Record<string, BinaryFile>> {
  if (options.rawBody && !options.binaryData) {
    const { fileExtension: _extension, ...data } = await files.write(content, { mimeType });
    return { data };
  }
  const fileName = fileNameOf(headerOf(headers, 'content-disposition'));
  return { [options.binaryPropertyName || 'data']: await files.write(content, { fileName, mimeType }) };
}

async function readForm(
  content: ByteStream,
  { headers, limits }: IncomingRequest,
  { files, parameters }: Context,
): Promise<Payload> {
  const { fields, uploads } = await parseMultipart(content, headerOf(headers, 'content-type')!, limits, files);
  if (uploads.length === 0) return { body: fields };
  return { body: fields, binary: byKey(uploads, parameters.options.binaryPropertyName) };
}
