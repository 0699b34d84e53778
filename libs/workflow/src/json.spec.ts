import { expect, test } from '@jest/globals';
import { parseJson } from './json.ts';

test.each([
  ['9007199254740993', '9007199254740993'],
  ['{"a":[{"b":-9007199254740993}],"c":1}', { a: [{ b: '-9007199254740993' }], c: 1 }],
  [`[${'9'.repeat(400)}]`, ['9'.repeat(400)]],
])('an integer that a double cannot hold keeps its digits, case %#', (text, value) => {
  expect(parseJson(text)).toEqual(value);
});

test('every other number stays a number', () => {
  expect(parseJson('[9007199254740991, 1e21, 0.1234567890123456, null]')).toEqual([
    9007199254740991,
    1e21,
    0.1234567890123456,
    null,
  ]);
});
