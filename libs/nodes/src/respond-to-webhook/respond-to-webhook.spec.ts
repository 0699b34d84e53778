import { expect, test } from '@jest/globals';
import { runNode } from '@millrace/node-kit/testing';
import { respondToWebhook } from './index.ts';

const respond = (parameters, rest) => runNode(respondToWebhook, { parameters, ...rest });
const withHeader = (name, value) => ({ options: { responseHeaders: { entries: [{ name, value }] } } });

test('responseKey wraps the items', async () => {
  const { reply } = await respond(
    { respondWith: 'allIncomingItems', options: { responseKey: 'rows' } },
    { items: [{ n: 1 }] },
  );
  expect(reply.body).toBe('{"rows":[{"n":1}]}');
});

test('an integer typed into JSON keeps its digits', async () => {
  const { reply } = await respond({ respondWith: 'json', responseBody: '{ "id": 9007199254740993 }' });
  expect(reply.body).toBe('{"id":9007199254740993}');
});

test('a redirect encodes what a header cannot hold, and nothing twice', async () => {
  const { reply } = await respond({ respondWith: 'redirect', redirectURL: 'https://a.test/日?q=%20' });
  expect(reply).toEqual({ status: 307, headers: { location: 'https://a.test/%E6%97%A5?q=%20' } });
});

test('the length of the body is left to the gateway', async () => {
  const { reply } = await respond(withHeader('Content-Length', '1'));
  expect(Object.keys(reply.headers)).toEqual(['content-type']);
});

test('version 1.3 always has the output that describes the answer', async () => {
  const { outputs } = await respond({ respondWith: 'noData' }, { version: 1.3 });
  expect(outputs[1][0].json).toEqual({ response: { headers: {}, statusCode: 200 } });
});

test.each([
  [withHeader('x', 'a\r\nset-cookie: b'), 'header "x"'],
  [withHeader('a b', 'c'), 'header "a b"'],
  [{ options: { responseCode: 1000 } }, '1000'],
  [{ respondWith: 'json', responseBody: 'plain' }, 'not valid JSON'],
  [{ respondWith: 'binary' }, 'no file'],
  [{ respondWith: 'jwt', payload: '[]' }, 'JSON object'],
])('%j fails the node', async (parameters, words) => {
  await expect(respond(parameters)).rejects.toThrow(words);
});
