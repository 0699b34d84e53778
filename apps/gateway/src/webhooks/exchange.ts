import type { IncomingMessage, ServerResponse } from 'node:http';
import type { IncomingRequest, Presentation, Reply } from '@millrace/node-kit';

/** An unwanted body up to this size is skipped, so that its connection can be kept. */
const LONGEST_SKIPPED_BODY = 1024 * 1024;
/** Closing a socket with unread data resets it, which can destroy the answer before the sender has read it. */
const LINGER_MS = 1000;
const BODILESS_STATUSES = new Set([204, 304]);

export class BodyTooLarge extends Error {}

/** The sender left before its body was complete. */
export class SenderGone extends Error {}

/** One request to a webhook URL, and the way to answer it. */
export class Exchange implements IncomingRequest {
  readonly method: string;
  readonly headers: IncomingRequest['headers'];
  /** As sent, without the query. */
  readonly path: string;
  readonly query: string;
  params: Record<string, string> = {};
  /** Set once an execution may exist for the request. */
  executionId: string | undefined;
  /** Headers for the answer, whoever gives it. */
  answerHeaders: Record<string, string> | undefined;
  /** Set once a form's answers have been read. */
  present: Presentation | undefined;
  #body: Promise<Buffer> | undefined;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    private readonly publicUrl: string,
    readonly maxBodyBytes: number,
  ) {
    const target = request.url!;
    const mark = target.indexOf('?');
    this.method = request.method!;
    this.headers = request.headers;
    this.path = mark === -1 ? target : target.slice(0, mark);
    this.query = mark === -1 ? '' : target.slice(mark + 1);
  }

  get url(): string {
    return this.publicUrl + this.path;
  }

  get ip(): string {
    return this.request.socket.remoteAddress ?? '';
  }

  get isAbandoned(): boolean {
    return this.response.destroyed;
  }

  body(): Promise<Buffer> {
    return (this.#body ??= new Promise((resolve, reject) => this.#read(resolve, reject)));
  }

  send({ status, headers, body = '' }: Reply, { closing }: { closing: boolean }): void {
    const { request, response } = this;
    const leavesBodyUnread = !request.complete && !(this.#declaredLength() <= LONGEST_SKIPPED_BODY);
    const all: Record<string, string | number> = { ...this.answerHeaders, ...headers };
    if (this.executionId) all['x-millrace-execution-id'] = this.executionId;
    if (!BODILESS_STATUSES.has(status)) all['content-length'] = Buffer.byteLength(body);
    if (closing || leavesBodyUnread) all.connection = 'close';
    response.writeHead(status, all);
    if (!leavesBodyUnread) return void response.end(body);
    response.flushHeaders();
    response.write(body);
    setTimeout(() => response.destroy(), LINGER_MS).unref();
  }

  #declaredLength(): number {
    return this.headers['transfer-encoding'] ? NaN : Number(this.headers['content-length'] ?? 0);
  }

  #read(resolve: (body: Buffer) => void, reject: (error: Error) => void): void {
    const { request } = this;
    if (this.#declaredLength() > this.maxBodyBytes) return reject(new BodyTooLarge());
    if (request.destroyed) return reject(new SenderGone());
    if (request.complete && request.readableLength <= this.maxBodyBytes) {
      return resolve((request.read() as Buffer | null) ?? Buffer.alloc(0));
    }
    if (this.headers.expect) this.response.writeContinue();
    const chunks: Buffer[] = [];
    let length = 0;
    request.on('data', (chunk: Buffer) => {
      if ((length += chunk.length) <= this.maxBodyBytes) return void chunks.push(chunk);
      request.pause();
      reject(new BodyTooLarge());
    });
    request.on('end', () => resolve(chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)));
    request.on('error', () => reject(new SenderGone()));
  }
}
