import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import { CONFIG, type Config, MEBIBYTE } from '@millrace/config';
import type { Reply } from '@millrace/node-kit';
import { Log, Metrics } from '@millrace/telemetry';
import { NodeError, Outage } from '@millrace/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { BodyTooLarge, Exchange, SenderGone } from './exchange.ts';
import { Intake } from './intake.ts';
import { comeBackLater, refusal } from './refusals.ts';
import { Resumption } from './resumption.ts';

const WEBHOOK_URL = /^\/webhook(-waiting|-test)?\//;

/** Serves the webhook URLs. They go around Fastify and Nest, whose work for each request would be most of its cost. */
@Injectable()
export class WebhookDoor {
  /** While the gateway stops, each answer closes its connection, so the sender's next request goes elsewhere. */
  closing = false;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly intake: Intake,
    private readonly resumption: Resumption,
    private readonly metrics: Metrics,
    private readonly log: Log,
  ) {}

  static serves({ url }: IncomingMessage): boolean {
    return WEBHOOK_URL.test(url!);
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const exchange = new Exchange(request, response, this.config.publicUrl, this.config.maxBodyMb * MEBIBYTE);
    let reply: Reply;
    try {
      exchange.send((reply = await this.#route(exchange)), this);
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      exchange.send((reply = this.#replyTo(error)), this);
    }
    this.metrics.webhookAnswers.inc({ code: reply.status });
  }

  #route(exchange: Exchange): Reply | Promise<Reply> {
    const [, door, ...rest] = exchange.path.split('/');
    if (rest.at(-1) === '') rest.pop();
    const segments = exchange.path.includes('%') ? rest.map((segment) => unescape(segment)) : rest;
    if (door === 'webhook') return this.intake.take(exchange, segments);
    if (door === 'webhook-waiting') return this.resumption.take(exchange, segments);
    return refusal(404, 'No editor is listening for a test request');
  }

  #replyTo(error: unknown): Reply {
    if (error instanceof BodyTooLarge) return refusal(413, `The body is larger than ${this.config.maxBodyMb} MiB`);
    if (error instanceof SenderGone) return refusal(400, 'The body was cut short');
    if (error instanceof Outage) {
      this.log.warn('A webhook request got 503', error);
      return comeBackLater(503, 'The event could not be stored. Send it again');
    }
    if (error instanceof NodeError) this.log.warn('A webhook cannot take requests', error);
    else this.log.error('A webhook request failed', error);
    return refusal(500, "The webhook could not take the request. The gateway's log says why");
  }
}
