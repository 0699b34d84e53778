import { expect, test } from '@jest/globals';
import { Draft, fieldNames, readField } from './field-path.ts';

function written(base, name, value = 1) {
  const draft = new Draft(base);
  draft.set(name, value);
  return draft.json;
}

test.each([
  ['a.b', {}, { a: { b: 1 } }],
  ['a.b', { a: 'text' }, { a: { b: 1 } }],
  ['a.b', { 'a.b': 0 }, { 'a.b': 1 }],
  ['a[1]', {}, { a: [null, 1] }],
  ['a.0.b', {}, { a: [{ b: 1 }] }],
  ["a['x.y']", {}, { a: { 'x.y': 1 } }],
])('%s set in %j gives %j, and reads back', (name, base, expected) => {
  expect(written(base, name)).toEqual(expected);
  expect(readField(expected, name)).toBe(1);
});

test('a draft copies the path that it changes, and shares the rest', () => {
  const base = { a: { b: 0 }, c: {} };
  const json = written(base, 'a.b');
  expect(base.a.b).toBe(0);
  expect(json.c).toBe(base.c);
});

test.each(['__proto__.polluted', 'constructor.prototype.polluted'])('%s is plain data', (name) => {
  expect(readField({}, name.split('.')[0])).toBeUndefined();
  expect(readField(JSON.parse(JSON.stringify(written({}, name))), name)).toBe(1);
  expect({}.polluted).toBeUndefined();
});

test.each([
  ['a[4000000000]', 'pad arrays'],
  ['a.'.repeat(600), 'levels deep'],
])('a name cannot make an object of any size', (name, words) => {
  expect(() => written({}, name)).toThrow(words);
});

test('a list of names is text with commas, or an array', () => {
  expect([fieldNames(' a, b c,'), fieldNames(['a,b'])]).toEqual([['a', 'b c'], ['a,b']]);
  expect(() => fieldNames(5)).toThrow('list of field names');
});
