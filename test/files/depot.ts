import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Busboy } from '@fastify/busboy';

export const MEBIBYTE = 1024 * 1024;
export const MULTIPART = { 'content-type': 'multipart/form-data; boundary=edge' };

const NOISE = randomBytes(MEBIBYTE);

/** The same for each call. No two pieces are alike, so the store cannot keep one for all. */
export function* content(mebibytes: number): Generator<Buffer> {
  for (let at = 0; at < mebibytes; at++) {
    const piece = Buffer.from(NOISE);
    piece.writeUInt32BE(at);
    yield piece;
  }
}

/** One file for each size, under the field `doc`. */
export function* form(...sizes: number[]): Generator<Buffer | string> {
  for (const size of sizes) {
    yield '--edge\r\nContent-Disposition: form-data; name="doc"; filename="a.bin"\r\n\r\n';
    yield* content(size);
    yield '\r\n';
  }
  yield '--edge--\r\n';
}

export async function digestOf(source: Iterable<Buffer> | AsyncIterable<Buffer>): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of source) hash.update(piece);
  return hash.digest('hex');
}

/** Resolves at the answer's head, even if the body has not all been sent. */
export async function upload(url: string, body: Iterable<Buffer | string>, headers = {}): Promise<IncomingMessage> {
  const sending = request(url, { method: 'POST', headers });
  pipeline(Readable.from(body, { objectMode: false }), sending).catch(() => {});
  return (await once(sending, 'response'))[0];
}

async function fileIn(incoming: IncomingMessage): Promise<Readable> {
  if (!incoming.headers['content-type']?.startsWith('multipart/')) return incoming;
  return (await once(incoming.pipe(new Busboy({ headers: incoming.headers as never })), 'file'))[1];
}

/** A service that takes files and answers with their digest, and gives files out at `/<MiB>`. */
export async function startDepot() {
  const server = createServer(async (incoming, response) => {
    const { pathname, searchParams } = new URL(incoming.url!, 'http://depot');
    if (incoming.method === 'GET') {
      const isPacked = searchParams.has('gzip');
      response.writeHead(200, { 'content-type': 'application/pdf', ...(isPacked && { 'content-encoding': 'gzip' }) });
      if (searchParams.has('cut')) return void response.write('part', () => response.destroy());
      const file = Readable.from(content(Number(pathname.slice(1))), { objectMode: false });
      return pipeline([file, ...(isPacked ? [createGzip()] : []), response]).catch(() => {});
    }
    const digest = await digestOf(await fileIn(incoming));
    if (pathname === '/moved') response.writeHead(307, { location: '/' });
    else if (pathname === '/guarded' && !incoming.headers.authorization)
      response.writeHead(401, { 'www-authenticate': 'Digest realm="r", nonce="n", qop="auth-int"' });
    else response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ digest }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => void server.close().closeAllConnections(),
  };
}

export const sendAsForm = (inputDataFieldName: string) => ({
  method: 'POST',
  sendBody: true,
  contentType: 'multipart-form-data',
  bodyParameters: { parameters: [{ parameterType: 'formBinaryData', name: 'file', inputDataFieldName }] },
});
