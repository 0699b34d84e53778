import type { Item, JsonObject } from '@millrace/workflow';
import type { Files } from './files.ts';

export interface Reply {
  status: number;
  /** Names in lower case. */
  headers: Record<string, string>;
  body?: Uint8Array | string;
}

export interface IncomingRequest {
  method: string;
  /** The public URL that was called, without its query. */
  url: string;
  /** What follows the `?`, undecoded. */
  query: string;
  params: Record<string, string>;
  headers: Record<string, string | string[] | undefined>;
  ip: string;
  /** The body as sent. It is read on the first call, so refuse strangers before. Throws past `maxBodyBytes`. */
  body(): Promise<Buffer>;
}

export interface WebhookContext<P> {
  parameters: P;
  version: number;
  /** The limit for a body, before and after it is unpacked. */
  maxBodyBytes: number;
  /** Whether the nodes after this one include one that answers requests. */
  hasResponder: boolean;
  files: Files;
  credential(type: string): Promise<JsonObject>;
}

/** How to answer from the last node's output. It is stored with every execution, so defaults are left out. */
export interface LastNodeAnswer {
  by: 'lastNode';
  status?: number;
  headers?: Record<string, string>;
  /** Default: the first item's JSON. */
  data?: 'allEntries' | 'firstEntryBinary' | 'noData';
  /** The field of the JSON, or the key of the file, to send. */
  property?: string;
  contentType?: string;
}

export type Answer = { by: 'gateway'; reply: Reply } | { by: 'responder' } | LastNodeAnswer;

/** Names an event, so that a repeat of it starts nothing. */
export interface Idempotency {
  key: string;
  /** When set, a repeat with other content is refused. */
  content?: string;
}

/** A refusal starts no execution. `headers` go on the answer, whoever gives it. */
export type Reception = ({ refusal: Reply } | { outputs: Item[][]; answer: Answer; idempotency?: Idempotency }) & {
  headers?: Record<string, string>;
};

/** A node that takes HTTP requests. All of this runs in the gateway, so it runs no user code. */
export interface WebhookBehaviour<P> {
  /** The path has no slash at either end, and may have `:name` segments. */
  route(parameters: P): { methods: string[]; path: string };
  /** `methods` are those of every node on this path. */
  preflight(request: IncomingRequest, parameters: P, methods: string[]): Reply;
  receive(request: IncomingRequest, context: WebhookContext<P>): Promise<Reception>;
}
