import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { eventually } from './client.ts';

/** The outside world: it records the calls of workflows, and keeps those to `/held` waiting until it is told. */
export async function startRecipient() {
  const calls: string[] = [];
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  const server = createServer(async ({ url }, response) => {
    calls.push(url!);
    if (url!.startsWith('/held')) await released;
    if (url === '/busy') response.setHeader('retry-after', 7200).statusCode = 429;
    response.setHeader('content-type', 'application/json').end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    release,
    called: (count: number) => eventually(() => calls.length >= count),
    close: () => {
      release();
      server.close();
    },
  };
}
