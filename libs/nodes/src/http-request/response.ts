import {
  decodeText,
  type HttpRequest,
  type HttpResponse,
  type Item,
  type Json,
  type JsonObject,
  type MediaType,
  messageOf,
  NodeError,
  parseForRewriting,
  parseJson,
} from '@millrace/node-kit';
import { detailsOf, isFile, mediaOf } from './download.ts';
import type { ResponseFormat } from './parameters.ts';
import type { Task } from './request.ts';

/** A reply's body as the node's options read it. `value` is unset for a file and for no body. */
export interface Reading {
  format: Exclude<ResponseFormat, 'autodetect'>;
  value?: Json;
}

function isJson({ type }: MediaType): boolean {
  return type.startsWith('application/json');
}

export function read(response: HttpResponse, wanted: ResponseFormat = 'autodetect'): Reading {
  if (wanted === 'file' || response.file) return { format: 'file' };
  if (response.body.length === 0) return { format: 'json' };
  const media = mediaOf(response);
  if (isFile(response, wanted)) return { format: 'file' };
  const format = wanted === 'autodetect' ? (isJson(media) ? 'json' : 'text') : wanted;
  try {
    const text = decodeText(response.body, media.charset);
    if (format === 'json') return { format, value: text.trim() === '' ? undefined : parseJson(text) };
    return { format, value: isJson(media) ? compacted(text) : text };
  } catch (error) {
    throw new NodeError(`The reply cannot be read as ${format === 'json' ? 'JSON' : 'text'}: ${messageOf(error)}`, {
      description: 'To take it as it is, set the response format to text or to file.',
    });
  }
}

/** Text is the way to take a reply that claims to be JSON and is not. */
function compacted(text: string): string {
  try {
    return JSON.stringify(parseForRewriting(text));
  } catch {
    return text;
  }
}

/** Whatever can be made of a body, for an error or an expression: JSON when it parses, else text. */
export function bodyOf(response: HttpResponse): Json {
  const text = decodeText(response.body);
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

export function headersOf({ headers }: HttpResponse): JsonObject {
  const cookies = headers['set-cookie'];
  return { ...headers, ...(cookies && { 'set-cookie': [cookies].flat() }) } as JsonObject;
}

export async function itemsOf(
  { context, index, parameters }: Task,
  request: HttpRequest,
  response: HttpResponse,
  { format, value }: Reading,
): Promise<Item[]> {
  const { fullResponse, keepArray, outputPropertyName = 'data' } = parameters.options.response?.response ?? {};
  const head = fullResponse
    ? { headers: headersOf(response), statusCode: response.status, statusMessage: response.statusMessage }
    : undefined;
  if (format === 'file') {
    const { json, binary } = context.items[index]!;
    const file = response.file ?? (await context.files.write(response.body, detailsOf(request.url, response)));
    return [{ json: head ?? json, binary: { ...binary, [outputPropertyName]: file }, pairedItem: index }];
  }
  if (value === undefined) return [{ json: head ?? {}, pairedItem: index }];
  if (format === 'text') return [{ json: { [outputPropertyName]: value, ...head }, pairedItem: index }];
  if (head) return [{ json: { body: value, ...head }, pairedItem: index }];
  // Workflows rely on a scalar or an array standing in for an item's JSON.
  const values = Array.isArray(value) && !keepArray ? value : [value];
  return values.map((json) => ({ json: (json ?? {}) as JsonObject, pairedItem: index }));
}
