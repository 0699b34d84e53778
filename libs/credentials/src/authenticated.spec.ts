import { expect, test } from '@jest/globals';
import { challengeOf, digestAuthorization } from './digest.ts';
import { authenticated, renewTokens } from './index.ts';

const reply = (status, body = '', headers = {}) => ({ status, statusMessage: '', headers, body: Buffer.from(body) });

async function call(type, data, request = {}, replies = [reply(200)]) {
  const sent = [];
  const send = async (signed) => replies[sent.push(signed) - 1];
  const response = await authenticated({ method: 'GET', url: 'http://api.test/a?q=a+b', ...request }, type, data, send);
  return { sent, response };
}

test('a header replaces one of the same name in any case, and the request is kept as it was for redirects', async () => {
  const { sent } = await call('httpHeaderAuth', { name: 'X-Key', value: 'new' }, { headers: { 'x-key': 'old' } });
  expect(sent[0].headers).toEqual({ 'X-Key': 'new' });
  expect(sent[0].unsigned.headers).toEqual({ 'x-key': 'old' });
});

test('a query value stays one value', async () => {
  const { sent } = await call('httpQueryAuth', { name: 'k', value: 'a&b=#' });
  expect(sent[0].url).toBe('http://api.test/a?q=a+b&k=a%26b%3D%23');
});

test.each([
  ['application/json', '{"id":9007199254740993}', '{"id":9007199254740993,"k":"v"}'],
  ['application/x-www-form-urlencoded', 'a=1', 'a=1&k=v'],
  [undefined, undefined, '{"k":"v"}'],
])('custom body fields join a body of type %s', async (type, body, expected) => {
  const headers = type && { 'content-type': type };
  const { sent } = await call('httpCustomAuth', { json: '{"body":{"k":"v"}}' }, { headers, body });
  expect(sent[0].body).toBe(expected);
});

test('custom body fields that have no place fail the call', async () => {
  await expect(call('httpCustomAuth', { json: '{"body":{"k":"v"}}' }, { body: Buffer.from('x') })).rejects.toThrow(
    'body fields',
  );
});

test('a refusal that quotes the secret loses it', async () => {
  const { response } = await call('httpBearerAuth', { token: 'long/secret' }, {}, [
    reply(401, 'é long/secret long%2Fsecret'),
  ]);
  expect(response.body.toString()).toBe('é [redacted] [redacted]');
});

test('a type that is not for requests is refused by name', async () => {
  await expect(call('jwtAuth', {})).rejects.toThrow('jwtAuth');
});

test('a digest challenge is answered once', async () => {
  const refusal = reply(401, '', { 'www-authenticate': ['Basic realm="b"', 'Digest realm="r", nonce="n"'] });
  const { sent, response } = await call('httpDigestAuth', { user: 'u', password: 'p' }, {}, [refusal, refusal]);
  expect(sent.map(({ headers }) => headers?.authorization)).toEqual([
    undefined,
    expect.stringMatching(/^Digest username="u", realm="r"/),
  ]);
  expect(response.status).toBe(401);
});

test('the digest is that of the example in RFC 2617', async () => {
  const header = 'Digest realm="testrealm@host.com", qop="auth,auth-int", nonce="dcd98b7102dd2f0e8b11d0f600bfb0c093"';
  const challenge = challengeOf(reply(401, '', { 'www-authenticate': header }));
  const request = { method: 'GET', url: 'http://api.test/dir/index.html' };
  expect(
    await digestAuthorization(request, challenge, { user: 'Mufasa', password: 'Circle Of Life' }, '0a4f113b'),
  ).toContain('response="6629fae49393a05397450978507c4ef1"');
});

test.each([
  ['openAiApi', { apiKey: 'k', organizationId: '' }, { headers: { authorization: 'Bearer k' } }],
  ['serpApi', { apiKey: 'k' }, { url: 'http://api.test/a?q=a+b&api_key=k' }],
])('%s puts its key where the service wants it', async (type, data, expected) => {
  expect((await call(type, data)).sent[0]).toMatchObject(expected);
});

test('a refused OAuth2 token is replaced once', async () => {
  const sent = [];
  const send = async ({ headers }) => (sent.push(headers.authorization), reply(403));
  const request = { method: 'GET', url: 'http://api.test/' };
  await authenticated(request, 'oAuth2Api', { tokenExpiredStatusCode: 403 }, send, async (refused) => `not-${refused}`);
  expect(sent).toEqual(['Bearer not-undefined', 'Bearer not-not-undefined']);
});

test('a refused token request fails without its secrets', async () => {
  const client = { accessTokenUrl: 'http://auth.test/', clientId: 'a', clientSecret: 'long-secret' };
  const send = async () => reply(400, 'bad long-secret long-token');
  await expect(renewTokens(client, { refresh: 'long-token' }, send)).rejects.toMatchObject({
    details: { description: 'bad [redacted] [redacted]' },
  });
});

test('a refresh token that the provider does not replace is kept', async () => {
  const send = async () => reply(200, 'access_token=new');
  expect(await renewTokens({ clientId: 'a' }, { access: 'old', refresh: 'r' }, send)).toEqual({
    access: 'new',
    refresh: 'r',
  });
});
