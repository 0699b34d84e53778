import { generateKeyPairSync } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, jest, test } from '@jest/globals';
import { filesIn, signJwt } from '@millrace/node-kit';
import { prepareNode } from '@millrace/node-kit/testing';
import { webhook } from './index.ts';

async function receive({ parameters = {}, version = 2.1, credential, body = '', type, headers, ...request }) {
  const node = prepareNode(webhook, { version, parameters: { httpMethod: 'POST', ...parameters } });
  expect(node.problems).toEqual([]);
  const read = jest.fn(async () => Buffer.from(body));
  const files = filesIn({
    put: async (content) => Buffer.from(content).toString(),
    putStream: (source) => text(source).then((key) => ({ key, bytes: key.length })),
  });
  const reception = await webhook.webhook.receive(
    {
      method: 'POST',
      url: 'u',
      query: '',
      params: {},
      ip: '127.0.0.1',
      headers: { 'content-type': type, 'content-length': body.length, ...headers },
      body: read,
      stream: () => Readable.from(Buffer.from(body)),
      expand: (make) => make(),
      limits: { bodyBytes: 100_000, fileBytes: 200_000 },
      ...request,
    },
    {
      parameters: node.parameters,
      version,
      hasResponder: false,
      files,
      credential: async () => credential,
    },
  );
  return { ...reception, read, status: reception.refusal?.status, item: reception.outputs?.[0][0] };
}

const part = (name, file, content) =>
  `--b\r\nContent-Disposition: form-data; name="${name}"; filename="${file}"\r\n\r\n${content}\r\n`;
const MULTIPART = 'multipart/form-data; boundary=b';

describe('authentication', () => {
  const guarded = { parameters: { authentication: 'headerAuth' }, credential: { name: 'X-Door', value: 'secret' } };

  test("a stranger's body is never read", async () => {
    const { status, read } = await receive({ ...guarded, headers: { 'x-door': 'secre' } });
    expect(status).toBe(403);
    expect(read).not.toHaveBeenCalled();
  });

  test('the secret stays out of the item', async () => {
    const { item } = await receive({ ...guarded, headers: { 'x-door': 'secret' } });
    expect(item.json.headers['x-door']).toBe('[redacted]');
  });

  test('a blank credential lets nobody in', async () => {
    await expect(receive({ ...guarded, credential: { name: 'X-Door', value: '' } })).rejects.toThrow('has no value');
  });

  test("a token must be in date, and signed by the credential's own algorithm", async () => {
    const pem = {
      publicKeyEncoding: { type: 'spki', format: 'pem' },
      privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    };
    const credential = {
      keyType: 'pemKey',
      algorithm: 'ES256',
      ...generateKeyPairSync('ec', { namedCurve: 'P-256', ...pem }),
    };
    const send = async (claims, signer) =>
      receive({
        parameters: { authentication: 'jwtAuth' },
        credential,
        headers: { authorization: `Bearer ${await signJwt(claims, signer)}` },
      });
    expect((await send({ sub: 'ann' }, credential)).item.json.jwtPayload.sub).toBe('ann');
    expect((await send({ exp: 1 }, credential)).status).toBe(403);
    expect((await send({}, { secret: credential.publicKey })).status).toBe(403);
  });

  test('ipWhitelist takes ranges, and matches whole addresses only', async () => {
    const parameters = { options: { ipWhitelist: '192.0.2.1, 10.0.0.0/8' } };
    const statuses = await Promise.all(
      ['::ffff:192.0.2.1', '10.9.9.9', '192.0.2.10'].map(async (ip) => (await receive({ parameters, ip })).status),
    );
    expect(statuses).toEqual([undefined, undefined, 403]);
  });
});

describe('bodies', () => {
  test('a body that unpacks past the limit gets 413', async () => {
    expect(
      (await receive({ headers: { 'content-encoding': 'gzip' }, body: gzipSync('x'.repeat(100_001)) })).status,
    ).toBe(413);
  });

  test.each([
    { type: 'application/xml', body: '<a><b></a>' },
    { type: 'application/xml', body: '<a>'.repeat(600) + '</a>'.repeat(600) },
    { type: 'application/json', body: '{}', headers: { 'content-encoding': 'gzip' } },
    { type: 'text/plain; charset=unheard-of', body: 'x' },
    { type: 'multipart/form-data', body: 'x' },
    { type: MULTIPART, body: 'x' },
    { type: MULTIPART, body: part('a', 'a.txt', 'cut short') },
  ])('a malformed $type gets 422', async (request) => {
    expect((await receive(request)).status).toBe(422);
  });

  test('a form with too many files gets 413', async () => {
    expect((await receive({ type: MULTIPART, body: `${part('a', 'a', '').repeat(1001)}--b--` })).status).toBe(413);
  });

  test("a form's text has the limit of a body, and each of its files that of a file", async () => {
    const field = `--b\r\nContent-Disposition: form-data; name="t"\r\n\r\n${'x'.repeat(60_000)}\r\n`;
    const bodies = [field, field + field, part('a', 'a', 'x'.repeat(200_000)), part('a', 'a', 'x'.repeat(200_001))];
    const receptions = await Promise.all(bodies.map((body) => receive({ type: MULTIPART, body: `${body}--b--` })));
    expect(receptions.map(({ status }) => status)).toEqual([undefined, 413, undefined, 413]);
  });

  test('uploads whose keys collide are all kept', async () => {
    const { item } = await receive({
      type: MULTIPART,
      body: `${part('a', 'é.txt', 1)}${part('a', 'x', 2)}${part('a0', 'y', 3)}--b--`,
    });
    expect(item.binary).toMatchObject({ a0: { id: '1', fileName: 'é.txt' }, a1: { id: '2' }, a0_: { id: '3' } });
  });

  test('__proto__ and constructor are plain fields', async () => {
    const fields = '__proto__=1&constructor=2';
    const { item } = await receive({ type: 'application/x-www-form-urlencoded', body: fields, query: fields });
    for (const value of [item.json.body, item.json.query])
      expect(JSON.stringify(value)).toBe('{"__proto__":"1","constructor":"2"}');
  });

  test('rawBody keeps the exact bytes, without a name, beside the parsed body', async () => {
    const { item } = await receive({
      parameters: { options: { rawBody: true } },
      type: 'application/json',
      body: '\uFEFF{ "a": 1 }',
    });
    expect(item.json.body).toEqual({ a: 1 });
    expect(item.binary.data).toEqual({
      id: '\uFEFF{ "a": 1 }',
      bytes: 13,
      mimeType: 'application/json',
      fileType: 'json',
      fileSize: '13 B',
    });
  });
});

describe('the answer', () => {
  test.each([
    [1, { responseCode: 201 }],
    [2, { options: { responseCode: { values: { responseCode: 201 } } } }],
    [2, { options: { responseCode: { values: { responseCode: 'customCode', customCode: 201 } } } }],
  ])('version %d takes its status from %j', async (version, parameters) => {
    expect((await receive({ version, parameters })).answer.reply.status).toBe(201);
  });

  test('a default answer from the last node stores nothing more', async () => {
    expect((await receive({ parameters: { responseMode: 'lastNode' } })).answer).toEqual({ by: 'lastNode' });
  });
});

test.each([
  [{ responseMode: 'streaming' }, 'streaming'],
  [{ path: '={{ 1 + $json.a }}' }, 'cannot be an expression'],
  [{ options: { ipWhitelist: 'office' } }, '"office"'],
  [{ options: { responseHeaders: { entries: [{ name: 'a', value: 'b\nc' }] } } }, 'header "a"'],
  [{ options: { responseCode: { values: { responseCode: 99 } } } }, '99'],
])('publishing refuses %j', (parameters, words) => {
  expect(prepareNode(webhook, { parameters }).problems.join()).toContain(words);
});
