import { expect, test } from '@jest/globals';
import { z } from 'zod';
import { credentialTypes } from './index.ts';

test.each([...credentialTypes.values()])('$name has a JSON Schema that refuses unknown keys', ({ schema }) => {
  expect(z.toJSONSchema(schema)).toMatchObject({ type: 'object', additionalProperties: false });
});

test.each([
  ['httpHeaderAuth', { name: 'two words', value: 'secret' }],
  ['httpBearerAuth', { token: 'secret\nmore' }],
  ['httpCustomAuth', { json: 'secret' }],
  ['httpCustomAuth', { json: '{"header":{"a":"secret"}}' }],
  ['jwtAuth', { keyType: 'pemKey', secret: 'secret', algorithm: 'RS256' }],
  ['jwtAuth', { secret: 'secret', algorithm: 'RS256' }],
])('%s refuses %j, which could never work, without quoting it', (type, data) => {
  const { error } = credentialTypes.get(type).schema.safeParse(data);
  expect(error.issues.length).toBeGreaterThan(0);
  expect(error.message).not.toContain('"secret');
});
