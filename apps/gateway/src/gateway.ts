import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { CONFIG, type Config } from '@millrace/config';
import { Log } from '@millrace/telemetry';
import type { DynamicModule, NestApplicationOptions } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { Accounts } from './api/access/accounts.ts';
import { AuditLog } from './api/access/audit-log.ts';
import { guardRoutes } from './api/access/guard.ts';
import { Setup } from './api/access/setup.ts';
import { ErrorFilter } from './api/error.filter.ts';
import { parseJsonBodies } from './api/json-bodies.ts';
import { SchemaPipe } from './api/schema.pipe.ts';
import { HeldRequests } from './webhooks/held-requests.ts';
import { WebhookDoor } from './webhooks/webhook-door.ts';

/** Longer than the idle timeout of the usual load balancers, so that they close a connection first. */
const KEEP_ALIVE_MS = 75_000;
const SLOW_SENDERS = { headersTimeout: 20_000, requestTimeout: 600_000, connectionsCheckingInterval: 5000 };
/** Connections that may wait to be accepted in a burst. */
const BACKLOG = 4096;
/** How long a gateway that stops waits for its workflows' answers. */
const DRAIN_MS = 15_000;
const IDLE_SWEEP_MS = 100;

export interface Gateway {
  app: NestFastifyApplication;
  listen(): Promise<void>;
  /** The link that makes the first owner, while there is none. */
  setupLink(): Promise<string | undefined>;
  /** Takes no more requests, and resolves when those in hand are answered. */
  drain(): Promise<void>;
}

/** `root` imports `GatewayModule`, and provides what that needs. */
export async function createGateway(root: DynamicModule, options: NestApplicationOptions): Promise<Gateway> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, ...SLOW_SENDERS });
  let serveApi: RequestListener;
  const serverFactory = (handler: RequestListener): Server => {
    serveApi = handler;
    return server;
  };
  const trustProxy = (address: string): boolean => door.isProxy(address);
  const adapter = new FastifyAdapter({
    serverFactory,
    trustProxy,
    skipMiddie: true,
    routerOptions: { ignoreTrailingSlash: true },
  });
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, { ...options, bodyParser: false });
  const { host, port, maxOpenRequests } = app.get<Config>(CONFIG);
  // Beyond the requests in hand, there is room for idle connections, and for those that are being refused.
  server.maxConnections = 2 * maxOpenRequests + BACKLOG;
  guardRoutes(adapter.getInstance(), app.get(Accounts));
  parseJsonBodies(adapter.getInstance());
  app
    .useGlobalPipes(new SchemaPipe())
    .useGlobalInterceptors(app.get(AuditLog))
    .useGlobalFilters(new ErrorFilter(app.get(Log)));

  const door: WebhookDoor = app.get(WebhookDoor);
  const serve: RequestListener = (request, response) =>
    void (WebhookDoor.serves(request)
      ? door.serve(request, response).catch(() => response.destroy())
      : serveApi(request, response));
  server.on('request', serve).on('checkContinue', (request, response) => {
    // A webhook asks for the body only when it has accepted the sender.
    if (!WebhookDoor.serves(request)) response.writeContinue();
    serve(request, response);
  });

  return {
    app,
    listen: async () => {
      await adapter.getInstance().ready();
      await once(server.listen({ host, port, backlog: BACKLOG }), 'listening');
    },
    setupLink: () => app.get(Setup).link(),
    drain: async () => {
      door.closing = true;
      const sweep = setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_MS);
      const giveUp = setTimeout(() => app.get(HeldRequests).giveUpAll(), DRAIN_MS);
      const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS + 1000);
      await once(server.close(), 'close');
      for (const timer of [sweep, giveUp, cutOff]) clearTimeout(timer);
    },
  };
}
