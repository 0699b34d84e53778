import {
  type BinaryFile,
  decodeText,
  fileNameOf,
  headerOf,
  type IncomingRequest,
  type Json,
  mediaTypeOf,
  type MediaType,
  messageOf,
  parseJson,
  unpackers,
  type WebhookContext,
} from '@millrace/node-kit';
import { parseXml } from '../xml/parse.ts';
import type { RequestParameters } from './description.ts';
import { fieldsOf } from './fields.ts';
import { parseMultipart } from './multipart.ts';
import { Refusal } from './refusal.ts';

type Context = WebhookContext<RequestParameters>;
type Headers = IncomingRequest['headers'];

export interface Payload {
  /** Unset when version 1 drops a body that it cannot parse. */
  body: Json | undefined;
  binary?: Record<string, BinaryFile>;
}

const XML_TYPE = /[/+]xml$/;
const XML_LAYOUT = { explicitArray: false, normalize: true, normalizeTags: true };

/** What a request's body gives the item. Throws `Refusal` for one that is malformed or too large. */
export async function readBody(request: IncomingRequest, context: Context): Promise<Payload> {
  const { headers } = request;
  const { version, files } = context;
  const { options } = context.parameters;
  const sent = await request.body();
  const bytes = headers['content-encoding'] && sent.length > 0 ? await unpack(sent, headers, context) : sent;
  const media = mediaTypeOf(headers['content-type'] as string | undefined);

  if (bytes.length === 0 && !options.rawBody) return { body: {} };
  if (options.binaryData) return { body: {}, binary: await asFile(bytes, media, headers, context) };
  if (media.type === 'multipart/form-data') return readForm(bytes, headers, context);

  let body: Json | undefined;
  try {
    body =
      bytes.length === 0
        ? {}
        : XML_TYPE.test(media.type)
          ? await parseXml(decodeText(bytes, media.charset), XML_LAYOUT)
          : parse(bytes, media);
  } catch (error) {
    throw malformed(media.type, error);
  }
  if (options.rawBody) {
    const { fileExtension: _extension, ...data } = await files.write(bytes, { mimeType: media.type });
    return { body: body === undefined ? {} : body, binary: { data } };
  }
  // n8n gives a `+json` body as a file only, so workflows that read the file must still find it.
  if (version === 1 || (body !== undefined && !media.type.endsWith('+json'))) return { body };
  return { body: body === undefined ? {} : body, binary: await asFile(bytes, media, headers, context) };
}

function malformed(what: string, error: unknown): Refusal {
  return error instanceof Refusal ? error : new Refusal(422, `The body is not valid ${what}: ${messageOf(error)}`);
}

async function unpack(sent: Buffer, headers: Headers, { maxBodyBytes }: Context): Promise<Buffer> {
  const encoding = headerOf(headers, 'content-encoding')!.toLowerCase();
  // Senders put all sorts into this header, such as `identity` or a charset, for a body that is not packed.
  const unpacker = unpackers.get(encoding);
  if (!unpacker) return sent;
  const bytes = await unpacker(sent, maxBodyBytes).catch((error: unknown) => {
    throw malformed(encoding, error);
  });
  if (!bytes) throw new Refusal(413, `The body is larger than ${maxBodyBytes} bytes when unpacked`);
  return bytes;
}

function parse(bytes: Buffer, { type, charset }: MediaType): Json | undefined {
  if (type === 'application/json' || type.endsWith('+json')) return parseJson(decodeText(bytes, charset));
  if (type === 'application/x-www-form-urlencoded') return fieldsOf(new URLSearchParams(decodeText(bytes, charset)));
  return type === 'text/plain' ? decodeText(bytes, charset) : undefined;
}

async function asFile(
  bytes: Buffer,
  { type }: MediaType,
  headers: Headers,
  { files, parameters }: Context,
): Promise<Payload['binary']> {
  const fileName = fileNameOf(headerOf(headers, 'content-disposition'));
  return { [parameters.options.binaryPropertyName || 'data']: await files.write(bytes, { fileName, mimeType: type }) };
}

async function readForm(bytes: Buffer, headers: Headers, { files, parameters }: Context): Promise<Payload> {
  const contentType = headerOf(headers, 'content-type')!;
  const { fields, uploads } = await parseMultipart(bytes, contentType, parameters.options.binaryPropertyName).catch(
    (error: unknown) => {
      throw malformed('multipart/form-data', error);
    },
  );
  if (uploads.size === 0) return { body: fields };
  const written = Array.from(
    uploads,
    async ([key, upload]) => [key, await files.write(Buffer.concat(upload.chunks), upload)] as const,
  );
  return { body: fields, binary: Object.fromEntries(await Promise.all(written)) };
}
