import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text as textOf } from 'node:stream/consumers';
import { beforeAll, expect, test } from '@jest/globals';
import { Client, eventually, outputOf } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { fail, node, set } from '../harness/workflows.ts';

const instance = sharedInstance(EMBEDDED, {
  MAX_BODY_MB: 2,
  CODE_TIMEOUT_SECONDS: 2,
  SANDBOX_MEMORY_MB: 64,
  MAX_NODE_RUNS: 500,
  MAX_ITEMS: 1000,
  MAX_RUN_SECONDS: 3,
  MAX_OPEN_REQUESTS: 20,
});
let client: Client;
beforeAll(() => void (client = new Client(instance().url)));

const echo = () => node('Echo', 'respondToWebhook', 1.4, { respondWith: 'json', responseBody: '={{ $json.body }}' });

test('every kind of answer names its execution', async () => {
  for (const [responseMode, last, status] of [
    ['onReceived', set('A', 'a'), 'success'],
    ['lastNode', set('A', 'a'), 'success'],
    ['responseNode', echo(), 'success'],
    ['lastNode', fail(), 'error'],
  ] as const) {
    const workflow = await client.publish([last], { responseMode });
    expect((await client.reaches((await workflow.send()).id, status)).workflowId).toBe(workflow.id);
  }
});

test('whoever has had the last node as an answer finds the execution finished', async () => {
  const workflow = await client.publish([set('A', 'a')], { responseMode: 'lastNode' });
  expect((await client.execution((await workflow.send()).id)).status).toBe('success');
});

test('data leaves as it came', async () => {
  const sent =
    '{"z":1,"$a.b":{"":"\u{1F30A}é\\u0000","__proto__":{"x":1},"constructor":[]},"a":{},"big":12345678901234567890}';
  const workflow = await client.publish([echo()], { responseMode: 'responseNode' });
  expect((await workflow.send(sent)).text).toBe(sent.replace(/\d{20}/, '"$&"'));
});

test('malformed JSON is 422 and starts nothing', async () => {
  const workflow = await client.publish([]);
  const { status, body } = await workflow.send('{"a":');
  expect([status, body.message, await client.executionsOf(workflow.id)]).toEqual([
    422,
    expect.stringContaining('json'),
    [],
  ]);
});

test.each([
  ['declared', { 'content-length': 1e9 }, 0],
  ['announced with Expect', { 'content-length': 1e9, expect: '100-continue' }, 0],
  ['found while reading', {}, 3e6],
])('a body past the limit, %s, is 413 before it ends', async (_how, headers, bytes) => {
  const workflow = await client.publish([]);
  const sending = request(client.url + workflow.path, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'text/plain' },
  }).on('error', () => {});
  sending.flushHeaders();
  sending.write(Buffer.alloc(bytes));
  const [response] = await once(sending, 'response');
  sending.destroy();
  expect([response.statusCode, await client.executionsOf(workflow.id)]).toEqual([413, []]);
});

test('a sender that waits for 100 Continue is asked for its body', async () => {
  const workflow = await client.publish([set('A', '={{ $json.body }}')]);
  const sending = request(client.url + workflow.path, {
    method: 'POST',
    headers: { expect: '100-continue', 'content-type': 'text/plain' },
  });
  await once(sending, 'continue');
  const [response] = await once(sending.end('late'), 'response');
  expect(outputOf(await client.reaches(response.resume().headers['x-millrace-execution-id'], 'success'), 'A')).toEqual([
    { v: 'late' },
  ]);
});

test.each([
  ['an endless loop', 'while (true) {}'],
  ['a runaway allocation', 'const all = new Map(); for (let i = 0; ; i++) all.set(i, { i });'],
])('%s fails its own node and nothing else', async (_what, jsCode) => {
  const code = (source: string) =>
    client.publish([node('Code', 'code', 2, { jsCode: source })], { responseMode: 'lastNode' });
  const [bad, good] = [await code(jsCode), await code('return [{ json: { ok: true } }];')];
  const [failed, served] = await Promise.all([bad.send(), good.send()]);
  expect([failed.status, served.body, (await good.send()).body]).toEqual([500, { ok: true }, { ok: true }]);
  expect(await client.reaches(failed.id, 'error')).toMatchObject({ failedNode: 'Code' });
});

test('a cycle that never ends fails at the limit of node runs', async () => {
  const workflow = await client.publish([set('A', 'a')]);
  const { body } = await client.api('GET', `/workflows/${workflow.id}`);
  await client.api('PUT', `/workflows/${workflow.id}`, {
    ...body,
    connections: { ...body.connections, A: body.connections.Hook },
  });
  const { data } = await client.reaches((await workflow.send()).id, 'error');
  expect(data.resultData.error.message).toContain('MILLRACE_MAX_NODE_RUNS');
});

test('a node that gives more items than the limit fails by its name', async () => {
  const workflow = await client.publish([node('Split', 'splitOut', 1, { fieldToSplitOut: 'body.rows' })]);
  const { failedNode, data } = await client.reaches((await workflow.send({ rows: Array(1001).fill(0) })).id, 'error');
  expect([failedNode, data.resultData.error.message]).toEqual(['Split', expect.stringContaining('MILLRACE_MAX_ITEMS')]);
});

test('an execution that runs for longer than the limit fails by its name', async () => {
  const jsCode = 'await new Promise((resolve) => setTimeout(resolve, 1000)); return items;';
  const workflow = await client.publish(['A', 'B', 'C', 'D', 'E'].map((name) => node(name, 'code', 2, { jsCode })));
  const { data } = await client.reaches((await workflow.send()).id, 'error');
  expect(data.resultData.error.message).toContain('MILLRACE_MAX_RUN_SECONDS');
});

test.each([
  ['requests', 1],
  ['bytes', 1_860_000],
])('slow senders hold a bounded number of %s, and give them back when they leave', async (_what, bytes) => {
  const workflow = await client.publish([]);
  const headers = { 'content-type': 'application/json', 'content-length': 2e6 };
  const gets = async (status: number) => (await workflow.send({ text: 'x'.repeat(500_000) })).status === status;
  const slow = [];
  await eventually(async () => {
    const sender = request(client.url + workflow.path, { method: 'POST', headers, agent: false }).on('error', () => {});
    slow.push(sender);
    await new Promise((written) => sender.write(Buffer.alloc(bytes), written));
    return gets(503);
  });
  for (const sender of slow) sender.destroy();
  expect(await eventually(() => gets(200))).toBe(true);
});

test('a body that has arrived in several chunks before it is read is read whole', async () => {
  const workflow = await client.publish([set('Length', '={{ $json.body.length }}')], { responseMode: 'lastNode' });
  const chunks = ['abc', 'defg', 'hi'].map((part) => `${part.length}\r\n${part}\r\n`).join('');
  const head = 'Host: a\r\nConnection: close\r\nContent-Type: text/plain\r\nTransfer-Encoding: chunked';
  const socket = connect(Number(new URL(client.url).port), '127.0.0.1');
  socket.write(`POST ${workflow.path} HTTP/1.1\r\n${head}\r\n\r\n${chunks}0\r\n\r\n`);
  expect(await textOf(socket)).toContain('{"v":"9"}');
});
