import { expect, test } from '@jest/globals';
import { jsonOutputs } from '@millrace/node-kit/testing';
import { jwt } from './index.ts';

const run = async (parameters, secret = 'one') =>
  (await jsonOutputs(jwt, { parameters, context: { credential: async () => ({ secret }) } }))[0][0];

test('claims get their registered names, and only the right key verifies them', async () => {
  const { token } = await run({ claims: { subject: 'ada', expiresIn: 60 } });
  expect((await run({ operation: 'verify', token })).payload).toMatchObject({ sub: 'ada', exp: expect.any(Number) });
  await expect(run({ operation: 'verify', token }, 'two')).rejects.toThrow('not valid');
});

test.each([
  [{ expiresIn: -60 }, 'expired', { ignoreExpiration: true }],
  [{ notBefore: 60 }, 'not yet valid', { clockTolerance: 120 }],
])('a token with %j is %s, except with %j', async (claims, message, options) => {
  const { token } = await run({ claims });
  await expect(run({ operation: 'verify', token })).rejects.toThrow(message);
  expect(await run({ operation: 'verify', token, options })).toHaveProperty('payload.iat');
});
