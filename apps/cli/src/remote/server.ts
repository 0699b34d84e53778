import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { localUrl, readSettings } from '@millrace/config';
import { isObject, messageOf } from '@millrace/workflow';

const PAGE = 100;
const PATIENCE_MS = 360_000;

export interface ServerOptions {
  url?: string;
  key?: string;
}

export type Query = Record<string, string | number | boolean | string[] | undefined>;

/** The server has answered, and said no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The public API of a Millrace or an n8n. */
export class Server {
  readonly url: string;

  constructor(
    url: string,
    private readonly key: string,
  ) {
    const parsed = /^https?:\/\//i.test(url) ? URL.parse(url) : null;
    if (!parsed) throw new Error(`"${url}" is not a URL such as https://millrace.example.com`);
    this.url = parsed.origin + parsed.pathname.replace(/(?:\/api\/v1)?\/*$/, '');
  }

  async call<Answer>(method: string, path: string, body?: unknown, query: Query = {}): Promise<Answer> {
    const pairs = Object.entries(query).flatMap(([name, value]) =>
      [value ?? []].flat().map((each): [string, string] => [name, String(each)]),
    );
    const response = await fetch(
      `${this.url}/api/v1${path}${pairs.length > 0 ? '?' : ''}${String(new URLSearchParams(pairs))}`,
      {
        method,
        headers: { 'x-n8n-api-key': this.key, ...(body !== undefined && { 'content-type': 'application/json' }) },
        ...(body !== undefined && { body: JSON.stringify(body) }),
        // The key must not follow a redirect to another host.
        redirect: 'manual',
        signal: AbortSignal.timeout(PATIENCE_MS),
      },
    ).catch((cause: Error) => {
      throw new Error(`${this.url} does not answer: ${messageOf(cause.cause ?? cause) || 'no connection'}`, { cause });
    });
    const answer: unknown = await response.json().catch(() => undefined);
    const { ok, status, headers } = response;
    if (ok && answer !== undefined) return answer as Answer;
    if (status === 401) throw new Error(`${this.url} does not accept the API key`);
    if (headers.has('location'))
      throw new Error(`${this.url} redirects to ${headers.get('location')}. Give the final URL`);
    if (isObject(answer) && typeof answer.message === 'string') throw new Refusal(status, answer.message);
    throw new Error(`${this.url} answered ${status} without JSON. Is it the right server?`);
  }

  get<Answer>(path: string, query?: Query): Promise<Answer> {
    return this.call('GET', path, undefined, query);
  }

  /** The entries of a list, a page at a time. */
  async *each<Entry>(path: string, query: Query = {}): AsyncGenerator<Entry> {
    let cursor: string | undefined;
    do {
      const page = await this.get<{ data: Entry[]; nextCursor?: string | null }>(path, {
        limit: PAGE,
        ...query,
        cursor,
      });
      yield* page.data;
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
  }

  all<Entry>(path: string, query?: Query): Promise<Entry[]> {
    return Array.fromAsync(this.each<Entry>(path, query));
  }

  async workflowId(nameOrId: string): Promise<string> {
    const named = await this.all<{ id: string; name: string }>('/workflows', {
      name: nameOrId,
      excludePinnedData: true,
    });
    const ids = named.filter(({ name }) => name === nameOrId).map(({ id }) => id);
    if (ids.length > 1) throw new Error(`Several workflows are named "${nameOrId}". Give an id: ${ids.join(', ')}`);
    if (ids[0]) return ids[0];
    const found = this.get<{ id: string }>(`/workflows/${encodeURIComponent(nameOrId)}`).catch((error: unknown) => {
      throw error instanceof Refusal
        ? new Error(`${this.url} has no workflow with the name or id "${nameOrId}"`)
        : error;
    });
    return (await found).id;
  }
}

/** The key that `millrace start` has made goes only to the server on this machine. */
export function connect({ url, key }: ServerOptions): Server {
  const settings = readSettings(process.env);
  const keyFile = join(settings.dataDir, 'api-key');
  const isLocal = !url || URL.parse(url)?.origin === localUrl(settings);
  const found =
    key ?? settings.apiKey ?? (isLocal && existsSync(keyFile) ? readFileSync(keyFile, 'utf8').trim() : undefined);
  if (!found) throw new Error("Give the server's API key in MILLRACE_API_KEY or with --key");
  return new Server(url || localUrl(settings), found);
}
