import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Call {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  text: string;
  /** The JSON or the form. */
  body: Record<string, never>;
}

export class Answer {
  constructor(
    readonly status: number,
    readonly json: unknown,
    readonly headers = {},
  ) {}
}

/** A service on loopback. `answer` gives JSON, or throws an `Answer`. Those in `interruptions` are given first. */
export async function startFake(answer: (call: Call) => unknown) {
  const calls: Call[] = [];
  const interruptions: Answer[] = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url!, 'http://fake');
    const text = String(await buffer(request));
    const body = request.headers['content-type']?.includes('json')
      ? JSON.parse(text)
      : Object.fromEntries(new URLSearchParams(text));
    const call = {
      method: request.method!,
      path: decodeURIComponent(pathname),
      query,
      headers: request.headers,
      text,
      body,
    };
    calls.push(call);
    let given: Answer;
    try {
      given = interruptions.shift() ?? new Answer(200, await answer(call));
    } catch (thrown) {
      given = thrown instanceof Answer ? thrown : new Answer(500, String(thrown));
    }
    response
      .writeHead(given.status, { 'content-type': 'application/json', ...given.headers })
      .end(JSON.stringify(given.json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, calls, interruptions, stop };
}
