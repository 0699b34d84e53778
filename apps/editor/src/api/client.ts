import { create } from 'zustand';
import type { Page, Problem } from './types.ts';

/** A call that failed. `status` is 0 when the server could not be reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }

  /** The same call may succeed later. */
  get isPassing(): boolean {
    return this.status === 0 || this.status === 401 || this.status >= 500;
  }
}

/** What the last calls have shown of the way to the server. */
export const useLink = create(() => ({ offline: false, expired: false }));

export type Query = Record<string, string | number | boolean | null | undefined>;

interface Options {
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== '');
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}${path.includes('?') ? '&' : '?'}${text}` : path;
}

/** A proxy answers these while no gateway is behind it. */
const NO_GATEWAY = new Set([502, 504]);
const unreachable = (): ApiError => new ApiError(0, 'offline', 'The server cannot be reached');

async function refusalOf(response: Response): Promise<ApiError> {
  const body = (await response.json().catch(() => ({}))) as { message?: string; code?: string; errors?: Problem[] };
  const message = body.message ?? `The server answered ${response.status}`;
  return new ApiError(response.status, body.code ?? 'unknown', message, body.errors);
}

export async function send(method: string, path: string, { body, headers, signal }: Options = {}): Promise<Response> {
  const response = await fetch(`/api/v1${path}`, {
    method,
    signal,
    headers: {
      'x-requested-with': 'editor',
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...headers,
    },
    body: body === undefined ? undefined : JSON.stringify(body),
  }).catch(() => signal?.throwIfAborted());
  const offline = !response || NO_GATEWAY.has(response.status);
  if (offline !== useLink.getState().offline) useLink.setState({ offline });
  if (offline) throw unreachable();
  if (response.ok) return response;
  // A wrong password is 401 too, and says nothing of the session.
  if (response.status !== 401 || /^\/(session|setup)/.test(path)) throw await refusalOf(response);
  useLink.setState({ expired: true });
  throw new ApiError(401, 'unauthorized', 'Your sign-in has expired');
}

export async function request<T>(method: string, path: string, options?: Options): Promise<T> {
  const response = await send(method, path, options);
  const text = await response.text().catch(() => Promise.reject(unreachable()));
  return (text ? JSON.parse(text) : undefined) as T;
}

export const api = {
  get: <T>(path: string, signal?: AbortSignal): Promise<T> => request('GET', path, { signal }),
  post: <T>(path: string, body: unknown = {}): Promise<T> => request('POST', path, { body }),
  put: <T>(path: string, body: unknown): Promise<T> => request('PUT', path, { body }),
  patch: <T>(path: string, body: unknown): Promise<T> => request('PATCH', path, { body }),
  delete: <T>(path: string): Promise<T> => request('DELETE', path),
};

export async function everyPage<T>(path: string, signal?: AbortSignal): Promise<T[]> {
  const all: T[] = [];
  let cursor: string | null = null;
  do {
    const page: Page<T> = await api.get(withQuery(path, { limit: 250, cursor }), signal);
    all.push(...page.data);
    cursor = page.nextCursor;
  } while (cursor);
  return all;
}

const RETRY_MS = 2000;

/** Repeats a read for as long as the server is away or the sign-in has expired. */
export async function patiently<T>(path: string, signal: AbortSignal): Promise<T> {
  for (;;) {
    try {
      return await api.get<T>(path, signal);
    } catch (error) {
      if (!(error instanceof ApiError && error.isPassing)) throw error;
      await pause(RETRY_MS, signal);
    }
  }
}

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}
