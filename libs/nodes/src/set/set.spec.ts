import { describe, expect, test } from '@jest/globals';
import { jsonOutputs, prepareNode, runNode } from '@millrace/node-kit/testing';
import { set } from './index.ts';

const fields = (...rows) => ({
  assignments: { assignments: rows.map(([name, type, value]) => ({ name, type, value })) },
});
const edit = async (parameters, json = {}, version = 3.4) =>
  (await jsonOutputs(set, { version, parameters, items: [json] }))[0][0];
const typed = async (type, v, options = {}) =>
  (await edit({ ...fields(['v', type, '={{ $json.v }}']), options }, { v })).v;

describe('types', () => {
  test.each([
    ['string', { a: [1] }, '{"a":[1]}'],
    ['string', undefined, null],
    ['number', ' 1.5 ', 1.5],
    ['number', '', 0],
    ['number', '9007199254740993', '9007199254740993'],
    ['boolean', 'FALSE', false],
    ['boolean', '1', true],
    ['array', "['a', 1]", ['a', 1]],
    ['object', '{a: 1}', { a: 1 }],
  ])('a %s field makes %j into %j', async (type, value, expected) => {
    expect(await typed(type, value)).toEqual(expected);
  });

  test.each([
    ['number', '1,5'],
    ['boolean', ''],
    ['array', { a: 1 }],
    ['object', '[1]'],
  ])('a %s field fails on %j, or keeps it when told to', async (type, value) => {
    await expect(typed(type, value)).rejects.toThrow(`The field "v" must be`);
    expect(await typed(type, value, { ignoreConversionErrors: true })).toEqual(value);
  });

  test('a value that does not convert fails its own item only', async () => {
    const parameters = fields(['n', 'number', '={{ $json.n }}']);
    const { outputs, failures } = await runNode(set, { parameters, items: [{ n: 'x' }, { n: '2' }] });
    expect(outputs).toEqual([[{ json: { n: 2 }, pairedItem: 1 }]]);
    expect(failures.map(({ index }) => index)).toEqual([0]);
  });

  test('a field without a type fails', async () => {
    await expect(edit(fields(['a', undefined, 1]))).rejects.toThrow('has no type');
  });

  test('version 1 converts nothing but booleans, and version 2 numbers too', async () => {
    const values = {
      boolean: [{ name: 'b', value: 'false' }],
      number: [{ name: 'n', value: '7' }],
      string: [{ name: 's', value: '={{ $json.none }}' }],
    };
    expect(await edit({ values }, {}, 1)).toStrictEqual({ b: true, n: '7' });
    expect(await edit({ values }, {}, 2)).toStrictEqual({ b: true, n: 7 });
  });
});

describe('other fields', () => {
  const input = { a: 1, user: { city: 'Oslo', zip: 1 } };

  test.each([
    [3.2, {}, input],
    [3.3, {}, {}],
    [3.4, { includeOtherFields: true }, input],
    [3.4, { includeOtherFields: true, include: 'selected', includeFields: 'user.city, none' }, { city: 'Oslo' }],
    [3.4, { includeOtherFields: true, include: 'except', excludeFields: 'a,user.zip' }, { user: { city: 'Oslo' } }],
    [1, { keepOnlySet: true }, {}],
  ])('version %d with %j keeps %j', async (version, parameters, expected) => {
    expect(await edit(parameters, input, version)).toEqual(expected);
  });

  test('fields read the input, never each other', async () => {
    const swap = fields(['a', 'number', '={{ $json.b }}'], ['b', 'number', '={{ $json.a }}']);
    expect(await edit({ ...swap, includeOtherFields: true }, { a: 1, b: 2 })).toEqual({ a: 2, b: 1 });
  });

  test.each([
    [2, {}, true],
    [2, { keepOnlySet: true }, false],
    [3.3, { includeOtherFields: true }, false],
    [3.3, { options: { includeBinary: true } }, true],
    [3.4, {}, false],
    [3.4, { includeOtherFields: true }, true],
    [3.4, { includeOtherFields: true, options: { stripBinary: true } }, false],
  ])('version %d with %j keeps files: %s', async (version, parameters, keeps) => {
    const { outputs } = await runNode(set, { version, parameters, inputs: [[{ json: {}, binary: { data: {} } }]] });
    expect('binary' in outputs[0][0]).toBe(keeps);
  });
});

describe('raw JSON', () => {
  const raw = (jsonOutput, json) => edit({ mode: 'raw', jsonOutput }, json);

  test('text between quotes cannot add a field', async () => {
    const text = '", "admin": true, "x": "';
    expect(await raw('={"name": "{{ $json.text }}"}', { text })).toEqual({ name: text });
  });

  test('an object is inserted as JSON, and a dotted key nests', async () => {
    expect(await raw('={"a.b": {{ $json.v }},}', { v: { c: [1] } })).toEqual({ a: { b: { c: [1] } } });
  });

  test.each(['[1]', '{"a"'])('%s is no item', async (text) => {
    await expect(raw(text)).rejects.toMatchObject({ details: { parameter: 'jsonOutput' } });
  });
});

test.each([
  [fields(['f', 'binary', 'data']), '"binary"'],
  [{ assignments: { assignments: 'a' } }, 'list of fields'],
  [{ options: { unheardOf: true } }, 'options.unheardOf'],
])('publishing refuses %j', (parameters, words) => {
  expect(prepareNode(set, { parameters }).problems.join()).toContain(words);
});
