import { json, text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Client } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { call, node, set } from '../harness/workflows.ts';
import { content, digestOf, form, MULTIPART, sendAsForm, startDepot, upload } from './depot.ts';

const instance = sharedInstance(EMBEDDED, { MAX_BODY_MB: 1, MAX_FILE_MB: 4, MAX_UPLOAD_MB: 8, MAX_RESPONSE_MB: 4 });
let client: Client;
let depot: Awaited<ReturnType<typeof startDepot>>;
beforeAll(async () => {
  client = new Client(instance().url);
  depot = await startDepot();
});
afterAll(() => depot.close());

const lastNode = { responseMode: 'lastNode' };
const sendAsBody = { method: 'POST', sendBody: true, contentType: 'binaryData', inputDataFieldName: 'data' };

test('an upload larger than a body may be goes out whole, and again after a 307', async () => {
  const { path } = await client.publish([call('Out', `${depot.url}/moved`, sendAsForm('doc1'))], lastNode);
  const answer = await upload(client.url + path, form(1, 4), MULTIPART);
  expect(await json(answer)).toEqual({ digest: await digestOf(content(4)) });
});

test('a raw body goes out again after a challenge', async () => {
  const data = { user: 'u', password: 'p' };
  const { body: credential } = await client.api('POST', '/credentials', { name: 'D', type: 'httpDigestAuth', data });
  const login = { authentication: 'genericCredentialType', genericAuthType: 'httpDigestAuth' };
  const out = call('Out', `${depot.url}/guarded`, { ...sendAsBody, ...login });
  const { path } = await client.publish([{ ...out, credentials: { httpDigestAuth: { id: credential.id } } }], lastNode);
  expect(await json(await upload(client.url + path, content(3)))).toEqual({ digest: await digestOf(content(3)) });
});

test('many small files all arrive', async () => {
  const { path } = await client.publish([set('A', '={{ Object.keys($binary).length }}')], lastNode);
  const body = Buffer.from([...form(...Array(900).fill(0))].join(''));
  expect(await json(await upload(client.url + path, [body], MULTIPART))).toEqual({ v: '900' });
});

test.each([
  ['a file of a form', () => form(100_000), MULTIPART, '4 MiB'],
  ['a form', () => form(...Array(500).fill(3)), MULTIPART, '8 MiB'],
  ['a raw file', () => content(100_000), {}, '4 MiB'],
  ['a declared file', () => content(100_000), { 'content-length': 1e9 }, '4 MiB'],
])('%s past its limit is 413 before it ends', async (_what, body, headers, limit) => {
  const { id, path } = await client.publish([]);
  const answer = await upload(client.url + path, body(), headers);
  expect([answer.statusCode, await text(answer)]).toEqual([413, expect.stringContaining(limit)]);
  expect(await client.executionsOf(id)).toEqual([]);
});

test.each(['3', '3?gzip'])('the download /%s is stored, and is the answer', async (file) => {
  const respond = node('Respond', 'respondToWebhook', 1.4, { respondWith: 'binary' });
  const { path } = await client.publish([call('In', `${depot.url}/${file}`), respond], {
    responseMode: 'responseNode',
  });
  const answer = await upload(client.url + path, []);
  expect(answer.headers).toMatchObject({ 'content-type': 'application/pdf', 'content-length': String(3 * 2 ** 20) });
  expect(await digestOf(answer)).toBe(await digestOf(content(3)));
});

test.each([
  ['5', 'larger than the limit'],
  ['5?gzip', 'larger than the limit'],
  ['1?cut', 'closed before'],
])('the download /%s fails its node', async (file, words) => {
  const { id } = await (await client.publish([call('In', `${depot.url}/${file}`)])).send();
  expect((await client.reaches(id, 'error')).data.resultData.error.message).toContain(words);
});
