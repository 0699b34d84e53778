import { expect, test } from '@jest/globals';
import { jsonOutputs, runNode } from '@millrace/node-kit/testing';
import { splitOut } from './index.ts';

const split = async (parameters, json) => (await jsonOutputs(splitOut, { parameters, items: [json] }))[0];

test.each([
  [
    [{ a: 1 }, 2],
    [{ a: 1 }, { 'deep.list': 2 }],
  ],
  [{ x: { a: 1 } }, [{ a: 1 }]],
  [null, [{ 'deep.list': null }]],
  [undefined, []],
])('%j splits into %j', async (list, expected) => {
  expect(await split({ fieldToSplitOut: 'deep.list' }, { deep: { list } })).toEqual(expected);
});

test.each([
  [{ include: 'allOtherFields' }, { id: 1, more: 2, list: { a: 1 } }],
  [
    { include: 'selectedOtherFields', fieldsToInclude: 'id' },
    { id: 1, list: { a: 1 } },
  ],
  [{ options: { destinationFieldName: 'row' } }, { row: { a: 1 } }],
])('with %j an element stays under a name', async (parameters, expected) => {
  const json = { id: 1, more: 2, list: [{ a: 1 }] };
  expect(await split({ fieldToSplitOut: 'list', ...parameters }, json)).toEqual([expected]);
});

test('several fields split side by side, up to the longest', async () => {
  expect(await split({ fieldToSplitOut: 'a, b' }, { a: [1, 2], b: [3] })).toEqual([{ a: 1, b: 3 }, { a: 2 }]);
});

test('$binary gives one item for each file, linked to its source', async () => {
  const inputs = [[{ json: {} }, { json: {}, binary: { a: { id: 1 }, b: { id: 2 } } }]];
  expect((await runNode(splitOut, { parameters: { fieldToSplitOut: '$binary' }, inputs })).outputs[0]).toEqual([
    { json: {}, binary: { a: { id: 1 } }, pairedItem: 1 },
    { json: {}, binary: { b: { id: 2 } }, pairedItem: 1 },
  ]);
});

test('destination names must be as many as the fields', async () => {
  const parameters = { fieldToSplitOut: 'a,b', options: { destinationFieldName: 'c' } };
  await expect(split(parameters, {})).rejects.toThrow('each of the 2 fields');
});
