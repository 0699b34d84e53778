import { isObject, type JsonObject, parseJson } from '@millrace/workflow';
import { Buffer } from 'buffer';
import type { ScriptRequest } from '../../calls.ts';
import { act } from './event-loop.ts';
import { FormData } from './form-data.ts';

interface Options {
  url?: string;
  baseURL?: string;
  method?: string;
  headers?: Record<string, string | number | boolean | null | undefined>;
  qs?: JsonObject;
  arrayFormat?: ScriptRequest['arrayFormat'];
  body?: unknown;
  auth?: { username?: string; password?: string; user?: string; pass?: string };
  json?: boolean;
  /** `arraybuffer`, `text` or `json`. */
  encoding?: string | null;
  timeout?: number;
  disableFollowRedirect?: boolean;
  maxRedirects?: number;
  skipSslCertificateValidation?: boolean;
  returnFullResponse?: boolean;
  ignoreHttpStatusErrors?: boolean;
}

interface OlderOptions extends Options {
  uri?: string;
  form?: JsonObject;
  formData?: Record<string, unknown>;
  simple?: boolean;
  resolveWithFullResponse?: boolean;
  followRedirect?: boolean;
  rejectUnauthorized?: boolean;
}

const FORM = 'application/x-www-form-urlencoded';
const OPTIONS = new Set(
  `url baseURL method headers qs arrayFormat body auth json encoding timeout disableFollowRedirect maxRedirects
  skipSslCertificateValidation returnFullResponse ignoreHttpStatusErrors`.split(/\s+/),
);

export async function httpRequest(options: Options): Promise<unknown> {
  const response = await act('http', toRequest(options));
  const { status, statusMessage, headers } = response;
  const body = readBody(Buffer.from(response.body, 'base64'), options.encoding);
  const isAccepted = status >= 200 && status < (options.disableFollowRedirect ? 400 : 300);
  if (!isAccepted && !options.ignoreHttpStatusErrors) {
    const details = { status, statusCode: status, response: { status, statusCode: status, headers, body, data: body } };
    throw Object.assign(new Error(`The server answered with status ${status}`), details);
  }
  return options.returnFullResponse ? { body, headers, statusCode: status, statusMessage } : body;
}

/** The older helper: other names for some options, and text unless JSON is asked for. */
export function request(first: string | OlderOptions, second?: OlderOptions): Promise<unknown> {
  const given: OlderOptions = typeof first === 'string' ? { ...second, url: first } : first;
  const { uri, form, formData, simple, resolveWithFullResponse, followRedirect, rejectUnauthorized, ...rest } = given;
  return httpRequest({
    url: uri,
    returnFullResponse: resolveWithFullResponse,
    ignoreHttpStatusErrors: simple === false,
    disableFollowRedirect: followRedirect === false,
    skipSslCertificateValidation: rejectUnauthorized === false,
    ...rest,
    ...(form && { body: form, headers: { ...rest.headers, 'content-type': FORM } }),
    ...(formData && { body: toFormData(formData) }),
    encoding: rest.encoding === null ? 'arraybuffer' : (rest.encoding ?? (rest.json ? 'json' : 'text')),
  });
}

function toFormData(fields: Record<string, unknown>): FormData {
  const form = new FormData();
  for (const [name, field] of Object.entries(fields)) {
    if (isObject(field) && 'value' in field) form.append(name, field.value, field.options as JsonObject);
    else form.append(name, field);
  }
  return form;
}

function toRequest(options: Options): ScriptRequest {
  const unknown = Object.keys(options).filter((name) => !OPTIONS.has(name));
  if (unknown.length > 0) throw new Error(`The HTTP helpers do not support the option "${unknown.join('", "')}"`);
  const { url = '', baseURL, auth } = options;
  const given = Object.entries(options.headers ?? {}).filter(([, value]) => value !== undefined && value !== null);
  const headers = Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), String(value)]));
  if (options.json) headers.accept ??= 'application/json';
  return {
    method: (options.method ?? 'GET').toUpperCase(),
    url: baseURL && !/^https?:/i.test(url) ? `${baseURL.replace(/\/$/, '')}/${url.replace(/^\//, '')}` : url,
    query: options.qs ?? {},
    arrayFormat: options.arrayFormat ?? 'brackets',
    headers,
    body: writeBody(options.body, headers),
    auth: auth && { username: auth.username ?? auth.user ?? '', password: auth.password ?? auth.pass ?? '' },
    timeoutMs: options.timeout || undefined,
    followRedirects: !options.disableFollowRedirect,
    maxRedirects: options.maxRedirects,
    allowUnauthorizedCerts: options.skipSslCertificateValidation === true,
  };
}

/** Sets the content type of JSON, unless there is one. */
function writeBody(body: unknown, headers: Record<string, string>): ScriptRequest['body'] {
  if (body === undefined || body === null) return undefined;
  if (body instanceof FormData) return { parts: body.parts };
  if (body instanceof Uint8Array) return { bytes: Buffer.from(body).toString('base64') };
  if (typeof body === 'string') return { bytes: Buffer.from(body).toString('base64') };
  if (headers['content-type']?.startsWith(FORM)) return { form: body as JsonObject };
  headers['content-type'] ??= 'application/json';
  return { bytes: Buffer.from(JSON.stringify(body)).toString('base64') };
}

function readBody(bytes: Buffer, encoding: Options['encoding']): unknown {
  if (encoding === 'arraybuffer') return bytes;
  const text = bytes.toString();
  if (encoding === 'text') return text;
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}
