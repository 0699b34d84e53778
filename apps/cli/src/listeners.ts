import { once } from 'node:events';
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http';
import { type Settings, variableOf } from '@millrace/config';
import type { Registry } from 'prom-client';

async function listen(settings: Settings, name: 'port' | 'metricsPort', answer?: RequestListener): Promise<Server> {
  const { host, [name]: port } = settings;
  const server = createServer(answer).listen(port, host);
  try {
    await once(server, 'listening');
    return server;
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new Error(
      code === 'EADDRINUSE'
        ? `Port ${port} on ${host} is in use. Stop what holds it, or set ${variableOf(name)} to another`
        : `Cannot listen on ${host}, port ${port} (${code}). Check ${variableOf('host')} and ${variableOf(name)}`,
      { cause },
    );
  }
}

function reply(response: ServerResponse, code: number, status: string): void {
  response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify({ status }));
}

const pathOf = (url = ''): string | undefined => url.split('?')[0];

/** A gateway listens last. This fails before anything has been started for it. */
export async function requireFreePort(settings: Settings): Promise<void> {
  const server = await listen(settings, 'port');
  server.close().closeAllConnections();
  await once(server, 'close');
}

/** For a service that is no gateway. */
export async function serveHealth(settings: Settings, isReady: () => boolean): Promise<void> {
  await listen(settings, 'port', ({ url }, response) => {
    if (pathOf(url) === '/healthz') reply(response, 200, 'ok');
    else if (pathOf(url) !== '/healthz/readiness') reply(response, 404, 'not found');
    else if (isReady()) reply(response, 200, 'ok');
    else reply(response, 503, 'not ready');
  });
}

/** Answers 503 while `current` has no registry to give. */
export async function serveMetrics(
  settings: Settings,
  current: () => Registry | undefined | Promise<Registry>,
): Promise<void> {
  if (settings.metricsPort === undefined) return;
  const scrape = async (response: ServerResponse): Promise<void> => {
    const registry = await current();
    if (!registry) return reply(response, 503, 'not ready');
    const text = await registry.metrics();
    response.writeHead(200, { 'content-type': registry.contentType }).end(text);
  };
  await listen(settings, 'metricsPort', ({ url }, response) => {
    if (pathOf(url) === '/metrics') scrape(response).catch(() => reply(response, 500, 'error'));
    else reply(response, 404, 'not found');
  });
}
