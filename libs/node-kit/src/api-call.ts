import { isObject, type Json, type JsonObject, NodeError, parseJson } from '@millrace/workflow';
import { type HttpHead, type HttpRequest, type HttpResponse, isSuccess, withQuery } from './http.ts';
import type { Outside } from './outside.ts';
import { toText } from './parameters/coerce.ts';

const EXCERPT_CHARACTERS = 500;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

export interface ApiCall extends HttpRequest {
  /** A list repeats its name. Empty values are left out. */
  query?: Record<string, unknown>;
  /** In place of `body`. */
  json?: unknown;
}

/** A service's own account of a call that it refused. */
export interface Fault {
  message: string;
  description?: string;
  /** When it is not in a `Retry-After` header. */
  retryAfterMs?: number;
}

/** Sees every reply, since some services refuse with status 200. */
export type FaultReader = (body: JsonObject, head: HttpHead) => Fault | undefined;

/** The header is a number of seconds, or a date. */
export function retryAfterMs({ headers }: HttpHead): number | undefined {
  const text = String(headers['retry-after']).trim();
  const ms = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return ms > 0 ? ms : undefined;
}

export function queryText(query: ApiCall['query'] = {}): string {
  const pairs = Object.entries(query).flatMap(([name, given]) => [given].flat().map((value) => [name, toText(value)]));
  return new URLSearchParams(pairs.filter(([, value]) => value !== '') as [string, string][]).toString();
}

/** Encodes a value as one segment of a path, which it cannot leave. */
export function pathSegment(value: unknown, parameter: string): string {
  const text = toText(value);
  if (!/^\.{0,2}$/.test(text)) return encodeURIComponent(text.toWellFormed());
  throw new NodeError(`The parameter "${parameter}" ${text ? `cannot be "${text}"` : 'is empty'}`, { parameter });
}

/** Calls a JSON API. A refusal throws with the service's cause, and a retry waits as long as the service has asked. */
export async function callApi<T = JsonObject>(outside: Outside, call: ApiCall, faultOf?: FaultReader): Promise<T> {
  const { query, json, ...request } = call;
  const response = await outside.http({
    ...request,
    url: withQuery(request.url, queryText(query)),
    headers: {
      accept: 'application/json',
      ...(json !== undefined && { 'content-type': 'application/json; charset=utf-8' }),
      ...request.headers,
    },
    body: json === undefined ? request.body : JSON.stringify(json),
  });
  const body = jsonIn(response);
  const fault = isObject(body) ? faultOf?.(body, response) : undefined;
  if (fault || !isSuccess(response)) throw refusalOf(response, fault);
  if (body === undefined) throw new NodeError('The answer is not JSON', { description: excerptOf(response) });
  return body as T;
}

/** The failure for a reply that is no success. */
export function refusalOf(response: HttpResponse, fault?: Fault): NodeError {
  const { status, statusMessage } = response;
  const askedMs = retryAfterMs(response) ?? fault?.retryAfterMs;
  return new NodeError(fault?.message ?? `The service answered ${status} ${statusMessage}`.trim(), {
    description: fault ? fault.description : excerptOf(response),
    httpCode: String(status),
    leastDelayMs: askedMs && Math.min(askedMs, LONGEST_RETRY_AFTER_MS),
  });
}

function jsonIn({ body }: HttpResponse): Json | undefined {
  try {
    return body.length === 0 ? {} : parseJson(body.toString());
  } catch {
    return undefined;
  }
}

function excerptOf({ body }: HttpResponse): string {
  return body.subarray(0, EXCERPT_CHARACTERS).toString();
}

/** The entries of every page, up to `limit`. `fetch` gets no cursor at first, and gives none at last. */
export async function allPages<T>(
  fetch: (cursor: string | undefined) => Promise<{ entries: T[] | undefined; next: string | undefined }>,
  limit = Infinity,
): Promise<T[]> {
  const all: T[] = [];
  const seen = new Set<string>();
  for (let cursor: string | undefined; ;) {
    const { entries = [], next } = await fetch(cursor);
    for (const entry of entries) all.push(entry);
    if (!next || all.length >= limit) return all.slice(0, limit);
    if (seen.has(next)) throw new NodeError('The service gave the same page twice');
    seen.add((cursor = next));
  }
}
