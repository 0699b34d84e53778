import { text } from 'node:stream/consumers';
import { describe, expect, test } from '@jest/globals';
import { prepareNode, runNode } from '@millrace/node-kit/testing';
import { Outage } from '@millrace/workflow';
import { httpRequest } from './index.ts';

const URL = 'http://api.test/a';
const json = (value, status = 200) => ({
  status,
  statusMessage: '',
  headers: { 'content-type': 'application/json' },
  body: Buffer.from(JSON.stringify(value)),
});
const numbered = (count) => Array.from({ length: count }, (_, n) => ({ n }));
const pairs = (fields) => ({ parameters: Object.entries(fields).map(([name, value]) => ({ name, value })) });

async function run(parameters, { answer = () => json({}), context, ...rest } = {}) {
  const sent = [];
  const http = async (request) => answer(request, sent.push(request) - 1);
  const result = await runNode(httpRequest, {
    parameters: { url: URL, ...parameters },
    context: { http, ...context },
    ...rest,
  });
  return { ...result, sent, values: result.outputs[0].map((item) => item.json) };
}

describe('long runs', () => {
  test('a hundred calls start together, and progress is asked for only when items remain', async () => {
    const all = Promise.withResolvers();
    const answer = (_request, count) => (count === 99 && all.resolve(json({})), all.promise);
    const { sent, progress } = await run({}, { items: numbered(101), answer });
    expect([sent.length, progress.done]).toEqual([100, 100]);
    expect((await run({}, { items: numbered(100) })).progress).toBeUndefined();
  });

  test('a long pause between batches ends the run', async () => {
    const { sent, progress } = await run(
      { options: { batching: { batch: { batchSize: 2, batchInterval: 60_000 } } } },
      { items: numbered(5) },
    );
    expect([sent.length, progress.done]).toEqual([2, 2]);
    expect(progress.pauseMs).toBeGreaterThan(0);
  });

  test('paging goes on from its carry, with a key of its own for each page', async () => {
    const pagination = { parameters: pairs({ page: '={{ $pageCount }}' }) };
    const parameters = { options: { idempotencyHeader: 'Key', pagination: { pagination } } };
    const answer = ({ url }) => json(url.endsWith('=102') ? [] : [{ url }]);
    const first = await run(parameters, { answer });
    expect([first.values.length, first.progress.done]).toEqual([100, 0]);
    const second = await run(parameters, {
      answer,
      context: { carry: JSON.parse(JSON.stringify(first.progress.carry)) },
    });
    expect(second.values).toEqual([{ url: `${URL}?page=100` }, { url: `${URL}?page=101` }]);
    expect(second.progress).toBeUndefined();
    expect([first.sent[0].headers.key, second.sent[0].headers.key]).toEqual(['test-0', 'test-0-100']);
  });

  test('a next URL may be relative, and a reply without one is the last', async () => {
    const pagination = { paginationMode: 'responseContainsNextURL', nextURL: '={{ $response.body.next }}' };
    const { sent, failures } = await run(
      { options: { pagination: { pagination } } },
      { answer: (_, count) => json(count ? {} : { next: '/b' }) },
    );
    expect([sent.map(({ url }) => url), failures]).toEqual([[URL, 'http://api.test/b'], []]);
  });
});

describe('failures', () => {
  test('an outage is no failure of an item', async () => {
    await expect(run({}, { answer: () => Promise.reject(new Outage('away')) })).rejects.toBeInstanceOf(Outage);
  });

  test('a bad status gives an object, and a request that cannot be built gives none', async () => {
    const parameters = { sendHeaders: true, headerParameters: pairs({ x: '={{ $json.x }}' }) };
    const { failures, sent } = await run(parameters, {
      items: [{ x: 'a\nb' }, { x: 'a' }],
      answer: () => json({}, 503),
    });
    expect(failures.map(({ index, error }) => [index, error.details.value?.status])).toEqual([
      [0, undefined],
      [1, 503],
    ]);
    expect(sent).toHaveLength(1);
  });

  test.each([
    [4.2, { authentication: 'genericCredentialType', genericAuthType: 'oAuth1Api' }, 'oAuth1Api'],
    [1, { authentication: 'oAuth1' }, 'oAuth1'],
  ])('publishing version %d refuses %j by name', (version, parameters, name) => {
    expect(prepareNode(httpRequest, { version, parameters: { url: URL, ...parameters } }).problems.join()).toContain(
      name,
    );
  });
});

describe('bodies', () => {
  const post = { method: 'POST', sendBody: true };

  test.each([
    [3, '{"a.b":"1"}'],
    [4, '{"a":{"b":"1"}}'],
  ])('version %d sends a dotted name as %s', async (version, body) => {
    expect((await run({ ...post, bodyParameters: pairs({ 'a.b': '1' }) }, { version })).sent[0].body).toBe(body);
  });

  test('a header that asks for a form turns JSON fields into one', async () => {
    const headerParameters = pairs({ 'Content-Type': 'application/x-www-form-urlencoded' });
    expect(
      (await run({ ...post, sendHeaders: true, headerParameters, bodyParameters: pairs({ a: '1' }) })).sent[0].body,
    ).toBe('a=1');
  });

  test("a part's name stays a name, and no header replaces the boundary", async () => {
    const headerParameters = pairs({ 'Content-Type': 'multipart/form-data' });
    const { sent } = await run({
      ...post,
      sendHeaders: true,
      headerParameters,
      contentType: 'multipart-form-data',
      bodyParameters: pairs({ 'a"\r\nb': '1' }),
    });
    const form = await new Response(await text(sent[0].body.open()), { headers: sent[0].headers }).formData();
    expect([...form]).toEqual([['a"\r\nb', '1']]);
  });

  test('version 1 maps its credential, its options and its files', async () => {
    const parameters = {
      authentication: 'headerAuth',
      requestMethod: 'POST',
      jsonParameters: true,
      sendBinaryData: true,
      binaryPropertyName: 'upload:doc',
      options: { bodyContentType: 'multipart-form-data', timeout: 5 },
    };
    const inputs = [[{ json: {}, binary: { doc: { fileName: 'a.txt', mimeType: 'text/plain' } } }]];
    const { sent } = await run(parameters, {
      version: 1,
      inputs,
      context: { files: { stream: () => [Buffer.from('hi')] } },
    });
    expect(sent[0]).toMatchObject({ credentialType: 'httpHeaderAuth', timeoutMs: 5, followRedirects: false });
    expect(await text(sent[0].body.open())).toContain(
      'name="upload"; filename="a.txt"\r\nContent-Type: text/plain\r\n\r\nhi\r\n',
    );
  });
});

describe('replies', () => {
  test('null becomes an empty item, and an empty array none', async () => {
    expect((await run({}, { items: numbered(2), answer: (_, count) => json(count ? [] : null) })).values).toEqual([{}]);
  });

  test('a full response keeps an array whole, and one cookie in a list', async () => {
    const answer = () => ({ ...json([1]), headers: { 'content-type': 'application/json', 'set-cookie': 'a=1' } });
    const { values } = await run({ options: { response: { response: { fullResponse: true } } } }, { answer });
    expect(values).toMatchObject([{ body: [1], statusCode: 200, headers: { 'set-cookie': ['a=1'] } }]);
  });
});
