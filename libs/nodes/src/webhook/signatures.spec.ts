import { createHmac } from 'node:crypto';
import { afterEach, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { checkSignature } from './signatures.ts';

const NOW = 1531420618;
const BODY = '{"é": 1}';
const mac = (key, text, encoding = 'hex', algorithm = 'sha256') =>
  createHmac(algorithm, key).update(text).digest(encoding);

/** The examples in the documentation of GitHub and Slack. */
const GITHUB = {
  secret: "It's a Secret to Everybody",
  body: 'Hello, World!',
  headers: { 'x-hub-signature-256': 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17' },
};
const SLACK = {
  secret: '8f742231b10e8888abcd99yyyzzz85a5',
  body:
    'token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&channel_name=foobar' +
    '&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=https%3A%2F%2Fhooks.slack.com' +
    '%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN' +
    '&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c',
  headers: {
    'x-slack-request-timestamp': `${NOW}`,
    'x-slack-signature': 'v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503',
  },
};

const standard = (family) => ({
  scheme: 'standardWebhooks',
  isTimed: true,
  secret: `whsec_${btoa('key')}`,
  headers: {
    [`${family}-id`]: 'msg_1',
    [`${family}-timestamp`]: `${NOW}`,
    [`${family}-signature`]: `v1,AAAA v1,${mac('key', `msg_1.${NOW}.${BODY}`, 'base64')}`,
  },
});

const senders = [
  standard('webhook'),
  standard('svix'),
  {
    scheme: 'stripe',
    isTimed: true,
    secret: 'whsec_key',
    headers: { 'stripe-signature': `t=${NOW},v1=00,v1=${mac('whsec_key', `${NOW}.${BODY}`)},v0=00` },
  },
  { scheme: 'github', ...GITHUB },
  { scheme: 'shopify', headers: { 'x-shopify-hmac-sha256': mac('key', BODY, 'base64') } },
  { scheme: 'slack', isTimed: true, ...SLACK },
  { scheme: 'hmac', header: 'X-Mac', headers: { 'x-mac': mac('key', BODY).toUpperCase() } },
  {
    scheme: 'hmac',
    isTimed: true,
    header: 'X-Mac',
    timestampHeader: 'X-At',
    prefix: 'mac=',
    algorithm: 'sha512',
    encoding: 'base64',
    headers: { 'x-at': `${NOW}`, 'x-mac': `mac=${mac('key', `${NOW}.${BODY}`, 'base64', 'sha512')}` },
  },
];

const setClock = (seconds) => void jest.spyOn(Date, 'now').mockReturnValue(seconds * 1000);
beforeEach(() => setClock(NOW));
afterEach(() => void jest.restoreAllMocks());

describe.each(senders)('$scheme', ({ secret = 'key', body = BODY, headers, isTimed, ...credential }) => {
  const status = (change = {}) => {
    const sent = { headers, body, secrets: [secret], ...change };
    const request = { headers: sent.headers, body: async () => Buffer.from(sent.body) };
    return checkSignature(request, { ...credential, secrets: sent.secrets }).then(
      () => 200,
      ({ reply }) => reply.status,
    );
  };

  test('a signature by any of the secrets is accepted, and by no other', async () => {
    expect([await status({ secrets: ['b3RoZXI=', secret] }), await status({ secrets: ['b3RoZXI='] })]).toEqual([
      200, 403,
    ]);
  });

  test('a changed byte and a missing signature are refused', async () => {
    expect([await status({ body: `!${body.slice(1)}` }), await status({ headers: {} })]).toEqual([403, 401]);
  });

  if (isTimed) {
    test.each([
      [300, 200],
      [301, 403],
      [-301, 403],
    ])('a timestamp that is %d s old gets %d', async (age, expected) => {
      setClock(NOW + age);
      expect(await status()).toBe(expected);
    });

    test('an old signature is refused with a new timestamp', async () => {
      setClock(NOW + 1000);
      expect(await status({ headers: JSON.parse(JSON.stringify(headers).replace(NOW, NOW + 1000)) })).toBe(403);
    });
  }
});
