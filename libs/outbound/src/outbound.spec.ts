import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test } from '@jest/globals';
import { Outbound } from './index.ts';

const closers = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

async function mock(answer = (_request, response) => response.end('ok')) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers, socket } = request;
    calls.push({ method, url, headers, port: socket.remotePort, body: await text(request) });
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, calls };
}

function redirecting(status, location) {
  return mock((request, response) => response.writeHead(status, { location: location(request) }).end());
}

/** Every name resolves to the loopback mocks. */
function client(allow = ['127.0.0.1']) {
  const outbound = new Outbound({
    allow,
    maxResponseBytes: 1000,
    lookup: async () => [{ address: '127.0.0.1', family: 4 }],
  });
  closers.push(() => outbound.close());
  return (request, signal = new AbortController().signal) => outbound.request({ method: 'GET', ...request }, signal);
}

describe('the egress guard', () => {
  test.each(['127.0.0.1', 'inside.test'])('%s is refused before anything is sent', async (host) => {
    const { port, calls } = await mock();
    await expect(client([])({ url: `http://${host}:${port}` })).rejects.toThrow('MILLRACE_EGRESS_ALLOW');
    expect(calls).toEqual([]);
  });

  test.each(['127.0.0.1', 'inside.test'])('it holds for a redirect to %s', async (host) => {
    const inside = await mock();
    const front = await redirecting(302, () => `http://${host}:${inside.port}`);
    await expect(client(['front.test'])({ url: `http://front.test:${front.port}` })).rejects.toThrow(
      'MILLRACE_EGRESS_ALLOW',
    );
    expect([front.calls.length, inside.calls.length]).toEqual([1, 0]);
  });

  test('it holds for a proxy, and for what is asked of a proxy', async () => {
    const { port, calls } = await mock();
    const send = client(['proxy.test', 'target.test']);
    for (const [proxy, target] of [
      ['inside.test', 'target.test'],
      ['127.0.0.1', 'target.test'],
      ['proxy.test', 'inside.test'],
    ]) {
      await expect(send({ url: `http://${target}:${port}`, proxy: `http://${proxy}:${port}` })).rejects.toThrow(
        'MILLRACE_EGRESS_ALLOW',
      );
    }
    await send({ url: `http://target.test:${port}/a`, proxy: `http://proxy.test:${port}` });
    expect(calls.map(({ url }) => url)).toEqual([`http://target.test:${port}/a`]);
  });
});

describe('redirects', () => {
  test.each([
    [301, 'GET', ''],
    [302, 'GET', ''],
    [303, 'GET', ''],
    [307, 'POST', 'x'],
    [308, 'POST', 'x'],
  ])('after a %i a POST goes on as %s', async (status, method, body) => {
    const target = await mock();
    const front = await redirecting(status, () => target.url);
    await client()({ method: 'POST', url: front.url, headers: { 'Content-Type': 'text/plain' }, body: 'x' });
    expect(target.calls).toMatchObject([{ method, body }]);
    expect('content-type' in target.calls[0].headers).toBe(method === 'POST');
  });

  test('another origin sees nothing that a credential added to the headers, query or body', async () => {
    const target = await mock();
    const front = await redirecting(307, (request) => target.url + request.url);
    const headers = { 'x-own': '1', Cookie: 'a=secret', authorization: 'secret' };
    const unsigned = { method: 'POST', url: `${front.url}/?q=1`, headers, body: 'own' };
    const signed = {
      ...unsigned,
      url: `${unsigned.url}&key=secret`,
      headers: { ...headers, 'x-key': 'secret' },
      body: 'secret',
      unsigned,
    };
    await client()(signed);
    expect(target.calls).toMatchObject([{ url: '/?q=1', headers: { 'x-own': '1' }, body: 'own' }]);
    expect(JSON.stringify(target.calls)).not.toContain('secret');
  });

  test('a redirect that leaves HTTP fails the call', async () => {
    const front = await redirecting(302, () => 'data:text/plain,x');
    await expect(client()({ url: front.url })).rejects.toThrow('not an HTTP URL');
  });
});

describe('limits', () => {
  test.each([
    ['declared', (response) => response.writeHead(200, { 'content-length': 1001 }).flushHeaders()],
    ['streamed', (response) => response.write('x'.repeat(1001))],
    ['unpacked', (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('x'.repeat(1001)))],
  ])('a reply whose %s size is over the limit fails', async (_kind, answer) => {
    const { url } = await mock((_request, response) => answer(response));
    await expect(client()({ url })).rejects.toThrow('larger than the limit of 1000 bytes');
  });

  test('the time limit covers the body, and its error shows no path, query or login', async () => {
    const { port } = await mock((_request, response) => response.write('part'));
    const error = await client()({ url: `http://ann:secret@127.0.0.1:${port}/secret?k=secret`, timeoutMs: 50 }).catch(
      (e) => e,
    );
    expect(error.details.value).toEqual({
      code: 'ETIMEDOUT',
      message: `The call to http://127.0.0.1:${port} took longer than 50 ms`,
    });
  });

  test('an abort gives its own reason and ends the connection', async () => {
    const abort = new AbortController();
    const reason = new Error('given up');
    const closed = Promise.withResolvers();
    const { url } = await mock((_request, response) => {
      response.on('close', closed.resolve);
      abort.abort(reason);
    });
    await expect(client()({ url }, abort.signal)).rejects.toBe(reason);
    await closed.promise;
  });

  test('a reply that is cut short fails, and is not taken for whole', async () => {
    const { url } = await mock((request, response) => response.write('part', () => request.socket.destroy()));
    await expect(client()({ url })).rejects.toMatchObject({ name: 'NodeError' });
  });
});

test('calls in turn share connections', async () => {
  const { url, calls } = await mock();
  const send = client();
  for (let count = 0; count < 10; count++) await send({ url });
  expect(new Set(calls.map(({ port }) => port)).size).toBeLessThanOrEqual(2);
});

test('a login in the URL is sent as basic authentication', async () => {
  const { port, calls } = await mock();
  await client()({ url: `http://ann:p%40ss@127.0.0.1:${port}` });
  expect(calls[0].headers.authorization).toBe(`Basic ${btoa('ann:p@ss')}`);
});
