import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { ByteStream, IncomingRequest, Presentation, Reply, RequestLimits } from '@millrace/node-kit';
import type { OpenSpan } from '@millrace/telemetry';
import { senderOf } from '../senders.ts';
import { type Capacity, Overloaded } from './capacity.ts';

/** An unwanted body up to this size is skipped, so that its connection can be kept. */
const LONGEST_SKIPPED_BODY = 1024 * 1024;
/** Closing a socket with unread data resets it, which can destroy the answer before the sender has read it. */
const LINGER_MS = 1000;
const BODILESS_STATUSES = new Set([204, 304]);

export class BodyTooLarge extends Error {
  constructor(readonly maxBytes: number) {
    super();
  }
}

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
  isTest = false;
  /** Set once an execution may exist for the request. */
  executionId: string | undefined;
  /** Set when the request is traced. */
  span: OpenSpan | undefined;
  /** Headers for the answer, whoever gives it. */
  answerHeaders: Record<string, string> | undefined;
  /** Set once a form's answers have been read. */
  present: Presentation | undefined;
  /** What it has taken of the gateway's capacity. A body that came with its head is too small to count. */
  heldBytes = 0;
  #body: Promise<Buffer> | undefined;
  #isPartlyRead = false;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    private readonly publicUrl: string,
    readonly limits: RequestLimits,
    private readonly capacity: Capacity,
    private readonly isProxy: (address: string) => boolean,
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
    return senderOf(this.request, this.isProxy);
  }

  get isAbandoned(): boolean {
    return this.response.destroyed;
  }

  body(): Promise<Buffer> {
    return (this.#body ??= new Promise((resolve, reject) => this.#read(resolve, reject)));
  }

  expand(make: () => Promise<Buffer>): Promise<Buffer> {
    return this.capacity.inTurn(async () => {
      const body = await make();
      this.heldBytes += body.length;
      if (!this.capacity.take(body.length)) throw new Overloaded();
      return body;
    });
  }

  async *stream(maxBytes: number): ByteStream {
    const { request } = this;
    if (this.#body) return yield await this.#body;
    if (this.#declaredLength() > maxBytes) throw new BodyTooLarge(maxBytes);
    this.#isPartlyRead = true;
    if (this.headers.expect) this.response.writeContinue();
    let length = 0;
    try {
      // The socket must outlive a reader that gives up, to carry the refusal.
      for await (const chunk of request.iterator({ destroyOnReturn: false }) as ByteStream) {
        if ((length += chunk.length) > maxBytes) break;
        yield chunk;
      }
    } catch {
      throw new SenderGone();
    }
    if (length > maxBytes) throw new BodyTooLarge(maxBytes);
  }

  send(reply: Reply, { closing }: { closing: boolean }): void {
    const { response } = this;
    const { body = '' } = reply;
    if (this.#writeHead(reply, Buffer.byteLength(body), closing)) return void response.end(body);
    response.write(body);
    this.#linger();
  }

  /** `content` is that of the reply's file. */
  async sendFile(reply: Reply, content: ByteStream, { closing }: { closing: boolean }): Promise<void> {
    const end = this.#writeHead(reply, reply.file!.bytes, closing);
    const isBodiless = this.method === 'HEAD' || BODILESS_STATUSES.has(reply.status);
    await pipeline(isBodiless ? [] : content, this.response, { end });
    if (!end) this.#linger();
  }

  /** Tells whether the answer may be ended, which it may not while the sender is in the middle of a large body. */
  #writeHead({ status, headers }: Reply, length: number, closing: boolean): boolean {
    const leavesBodyUnread =
      !this.request.complete && (this.#isPartlyRead || !(this.#declaredLength() <= LONGEST_SKIPPED_BODY));
    const all: Record<string, string | number> = { ...this.answerHeaders, ...headers };
    if (this.executionId) all['x-millrace-execution-id'] = this.executionId;
    if (!BODILESS_STATUSES.has(status)) all['content-length'] = length;
    if (closing || leavesBodyUnread) all.connection = 'close';
    this.response.writeHead(status, all);
    return !leavesBodyUnread;
  }

  #linger(): void {
    this.response.flushHeaders();
    setTimeout(() => this.response.destroy(), LINGER_MS).unref();
  }

  #declaredLength(): number {
    return this.headers['transfer-encoding'] ? NaN : Number(this.headers['content-length'] ?? 0);
  }

  #read(resolve: (body: Buffer) => void, reject: (error: Error) => void): void {
    const { request } = this;
    const { bodyBytes } = this.limits;
    if (this.#declaredLength() > bodyBytes) return reject(new BodyTooLarge(bodyBytes));
    if (request.destroyed) return reject(new SenderGone());
    if (request.complete && request.readableLength <= bodyBytes) {
      // Without a size, only the first of its chunks would be read.
      return resolve((request.read(request.readableLength) as Buffer | null) ?? Buffer.alloc(0));
    }
    if (this.headers.expect) this.response.writeContinue();
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => {
      this.heldBytes += chunk.length;
      if (this.capacity.take(chunk.length) && this.heldBytes <= bodyBytes) return void chunks.push(chunk);
      request.pause();
      this.#isPartlyRead = true;
      reject(this.heldBytes > bodyBytes ? new BodyTooLarge(bodyBytes) : new Overloaded());
    });
    request.on('end', () => resolve(chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)));
    request.on('error', () => reject(new SenderGone()));
  }
}
