import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseLenientJson } from './lenient-json.ts';

test.each([
  ['{a: 1, é_2: [1,],}', { a: 1, é_2: [1] }],
  [`{'a': 'say "it\\'s"'}`, { a: `say "it's"` }],
  ['{"a": "one\ntwo \\d"}', { a: 'one\ntwo \\d' }],
  ['{"a": undefined, "b": , "c": bare text}', { a: null, b: null, c: 'bare text' }],
  ['{"a": "http://x" /* one */, // two\n}', { a: 'http://x' }],
  ['{a: 9007199254740993}', { a: '9007199254740993' }],
])('%j is repaired', (text, expected) => {
  expect(parseLenientJson(text)).toEqual(expected);
});

test.each(['', 'text', '{"a": 1', '{"a": "open}', '[1 2]'])('%j is beyond repair', (text) => {
  expect(() => parseLenientJson(text)).toThrow('JSON');
});

test('a repair leaves the valid parts as they are', async () => {
  const keepsValue = fc.property(fc.jsonValue(), (value) => {
    const text = JSON.stringify(value);
    expect(parseLenientJson(`[${text},]`)).toEqual([parseLenientJson(text)]);
  });
  await fc.assert(keepsValue, { seed: 1, numRuns: 300 });
});
