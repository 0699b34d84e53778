import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import { formSegments } from '@millrace/catalog';
import { CONFIG, type Config, MEBIBYTE } from '@millrace/config';
import { filesIn, type Reply, type RequestLimits, wantsPage } from '@millrace/node-kit';
import { Storage } from '@millrace/storage';
import { Log, Metrics, Tracing } from '@millrace/telemetry';
import { NodeError, Outage } from '@millrace/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { proxyTrust } from '../senders.ts';
import { Capacity, Overloaded } from './capacity.ts';
import { BodyTooLarge, Exchange, SenderGone } from './exchange.ts';
import { asPage } from './form-pages.ts';
import { Intake } from './intake.ts';
import { comeBackLater, refusal } from './refusals.ts';
import { Resumption } from './resumption.ts';
import { route } from './routing.ts';
import { TestIntake } from './test-intake.ts';

const WEBHOOK_URL = /^\/(?:webhook|form)(?:-waiting|-test)?\//;
/** The first version of Form Trigger lives among the webhooks. */
const FORM_URL = /^\/form|\/n8n-form\/?$/;
/** The memory for bodies is this many of the largest. */
const BODIES_IN_HAND = 8;

/** Serves the webhook and form URLs. They go around Fastify and Nest, whose work for each request would be most of its cost. */
@Injectable()
export class WebhookDoor {
  /** While the gateway stops, each answer closes its connection, so the sender's next request goes elsewhere. */
  closing = false;
  readonly isProxy: (address: string) => boolean;
  readonly #limits: RequestLimits;
  readonly #capacity: Capacity;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly intake: Intake,
    private readonly testIntake: TestIntake,
    private readonly resumption: Resumption,
    private readonly storage: Storage,
    private readonly metrics: Metrics,
    private readonly log: Log,
    private readonly tracing: Tracing,
  ) {
    this.isProxy = proxyTrust(config.trustedProxies);
    this.#capacity = new Capacity(config.maxOpenRequests, BODIES_IN_HAND * config.maxBodyMb * MEBIBYTE);
    this.#limits = {
      bodyBytes: config.maxBodyMb * MEBIBYTE,
      fileBytes: config.maxFileMb * MEBIBYTE,
      uploadBytes: config.maxUploadMb * MEBIBYTE,
    };
  }

  static serves({ url }: IncomingMessage): boolean {
    return WEBHOOK_URL.test(url!);
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const exchange = new Exchange(request, response, this.config.publicUrl, this.#limits, this.#capacity, this.isProxy);
    const began = performance.now();
    exchange.span = this.tracing.tracer?.begin(`${exchange.method} /${exchange.path.split('/')[1]}`, exchange.headers);
    let reply: Reply;
    try {
      if (!this.#capacity.enter()) throw new Overloaded();
      reply = this.#shown(exchange, await this.#route(exchange));
      if (!reply.file) exchange.send(reply, this);
      else await exchange.sendFile(reply, filesIn(this.storage.blobs(exchange.executionId!)).stream(reply.file), this);
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      // They may be what could not be sent.
      if (error instanceof TypeError) exchange.answerHeaders = undefined;
      exchange.send((reply = this.#shown(exchange, this.#replyTo(error))), this);
    } finally {
      this.#capacity.leave(exchange.heldBytes);
    }
    const code = reply.status;
    this.metrics.webhookAnswers.inc({ code });
    this.metrics.webhookSeconds.observe((performance.now() - began) / 1000);
    exchange.span?.end(code >= 500, {
      'http.request.method': exchange.method,
      'http.response.status_code': code,
      'millrace.execution.id': exchange.executionId,
    });
  }

  #route(exchange: Exchange): Reply | Promise<Reply> {
    const [, door, ...rest] = exchange.path.split('/');
    if (rest.at(-1) === '') rest.pop();
    const segments = exchange.path.includes('%') ? rest.map((segment) => unescape(segment)) : rest;
    if (door === 'webhook') return route(exchange, segments, this.intake);
    if (door === 'webhook-waiting') return this.resumption.take(exchange, segments);
    if (door === 'form') return route(exchange, formSegments(segments), this.intake);
    if (door === 'form-waiting') return this.resumption.takeForm(exchange, segments);
    return route(exchange, door === 'form-test' ? formSegments(segments) : segments, this.testIntake);
  }

  /** What somebody who fills in a form sees of a reply. */
  #shown(exchange: Exchange, reply: Reply): Reply {
    const { present, executionId, path } = exchange;
    if (!present && !FORM_URL.test(path)) return reply;
    const [, door, ...rest] = path.split('/');
    const journal = door === 'form-waiting' ? rest[0] : executionId;
    const isBrowser = wantsPage(exchange);
    // A browser has found its way here, whatever the public URL is set to.
    const root = isBrowser ? '../'.repeat(rest.length) : `${this.config.publicUrl}/`;
    const shown = present && journal ? present(reply, root + this.resumption.formPath(journal)) : reply;
    return isBrowser ? asPage(shown) : shown;
  }

  #replyTo(error: unknown): Reply {
    if (error instanceof BodyTooLarge) return refusal(413, `The body is larger than ${error.maxBytes / MEBIBYTE} MiB`);
    if (error instanceof SenderGone) return refusal(400, 'The body was cut short');
    if (error instanceof Overloaded) {
      this.log.warn('The gateway is full', 'MILLRACE_MAX_OPEN_REQUESTS, or the memory for bodies');
      return comeBackLater(
        503,
        'The gateway has too many requests in hand (MILLRACE_MAX_OPEN_REQUESTS), or too much of their bodies',
      );
    }
    if (error instanceof Outage) {
      this.log.warn('A webhook request got 503', error);
      return comeBackLater(503, 'The event could not be stored. Send it again');
    }
    if (error instanceof NodeError) this.log.warn('A webhook cannot take requests', error);
    else this.log.error('A webhook request failed', error);
    return refusal(500, "The webhook could not take the request. The gateway's log says why");
  }
}
