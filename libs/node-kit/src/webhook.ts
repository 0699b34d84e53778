import type { BinaryFile, Item, JsonObject } from '@millrace/workflow';
import type { ByteStream, Files } from './files.ts';
import type { Outside } from './outside.ts';
import type { PreparedNode } from './parameters/prepared-node.ts';

export interface Reply {
  status: number;
  /** Names in lower case. */
  headers: Record<string, string>;
  body?: string;
  /** In place of `body`: a file of the execution, which the gateway streams. */
  file?: Pick<BinaryFile, 'id' | 'bytes'>;
}

export interface RequestLimits {
  /** What is held in memory: a body that is parsed, before and after it is unpacked, or a form's text. */
  bodyBytes: number;
  fileBytes: number;
  /** A multipart body with all its files. */
  uploadBytes: number;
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
  /** The body as sent. It is read on the first call, so refuse strangers before. Throws past `bodyBytes`. */
  body(): Promise<Buffer>;
  /** The same in pieces, which are not kept, so nothing can read it afterwards. Throws past `maxBytes`. */
  stream(maxBytes: number): ByteStream;
  /** Runs what makes a larger body of the one that was sent, within the gateway's memory for bodies. */
  expand(make: () => Promise<Buffer>): Promise<Buffer>;
  limits: RequestLimits;
  /** It came to a test URL. */
  isTest?: boolean;
}

export interface WebhookContext<P> {
  parameters: P;
  nodeType: string;
  version: number;
  /** The workflow's zone, else the instance's. */
  timezone: string;
  /** Whether the nodes after this one include one that answers requests. */
  hasResponder: boolean;
  /** The enabled nodes that lead to this one, and those that it leads to. */
  nodesBefore(): PreparedNode[];
  nodesAfter(): PreparedNode[];
  /** For a page of a paused execution: a relative URL that takes a request for this pause, and for no later one. */
  waitpointUrl?: string;
  files: Files;
  credential(type: string): Promise<JsonObject>;
  /** For a trigger that must fetch what its event refers to. The sender waits meanwhile. */
  outside(): Outside;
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

/** Makes what the sender of a form sees from the answer. The execution shows its further pages at `formWaitingUrl`. */
export type Presentation = (reply: Reply, formWaitingUrl: string) => Reply;

/** A refusal, which may be a page, starts no execution. `headers` go on the answer, whoever gives it. */
export type Reception = (
  { refusal: Reply } | { outputs: Item[][]; answer: Answer; idempotency?: Idempotency; present?: Presentation }
) & {
  headers?: Record<string, string>;
};

export interface WebhookRoute {
  methods: string[];
  /** It has no slash at either end. A webhook's may have `:name` segments. */
  path: string;
  /** A trigger's last segment, after the path or the `webhookId` that stands for it. */
  suffix?: string;
  /** Served under `/form` or `/form-waiting`. An ending takes no answers, and is shown even when its wait is over. */
  page?: 'form' | 'ending';
}

/** A node that takes HTTP requests. All of this runs in the gateway, so it runs no user code. */
export interface WebhookBehaviour<P> {
  route(parameters: P, version: number): WebhookRoute;
  /** How a request will be answered, where the parameters alone say it. */
  answer?(parameters: P): Answer;
  /** `methods` are those of every node on this path. */
  preflight(request: IncomingRequest, parameters: P, methods: string[]): Reply;
  receive(request: IncomingRequest, context: WebhookContext<P>): Promise<Reception>;
  /** Tells a service to call `url`, on publishing. It may be called again. What it throws refuses the publishing. */
  register?(outside: Outside, parameters: P, url: string): Promise<void>;
  /** Takes that back, once the URL is no longer served. */
  unregister?(outside: Outside, parameters: P, url: string): Promise<void>;
}
