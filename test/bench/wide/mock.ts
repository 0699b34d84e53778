import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Answers `{}` to every call, after that long. */
export async function startMock(delayMs = 0) {
  const server = createServer((_request, response) => {
    const answer = () => response.setHeader('content-type', 'application/json').end('{}');
    if (delayMs > 0) setTimeout(answer, delayMs);
    else answer();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
