import { expect, test } from '@jest/globals';
import { jsonOutputs, runNode } from '@millrace/node-kit/testing';
import { aggregate } from './index.ts';

const ALL = { aggregate: 'aggregateAllItemData' };
const byFields = (...names) => ({
  fieldsToAggregate: { fieldToAggregate: names.map((fieldToAggregate) => ({ fieldToAggregate })) },
});

test.each([
  [{}, [[1], 2]],
  [{ mergeLists: true }, [1, 2]],
  [{ keepMissing: true }, [[1, null], null, 2]],
])('with %j a nested field gathers into %j, under its last name', async (options, v) => {
  const items = [{ a: { v: [1, null] } }, {}, { a: { v: 2 } }];
  expect(await jsonOutputs(aggregate, { parameters: { ...byFields('a.v'), options }, items })).toEqual([[{ v }]]);
});

test('an item that is left without fields is skipped, and so is its link', async () => {
  const parameters = { ...ALL, destinationFieldName: 'x.y', include: 'allFieldsExcept', fieldsToExclude: 'a' };
  const { outputs } = await runNode(aggregate, { parameters, items: [{ a: 1 }, { a: 2, b: 2 }] });
  expect(outputs).toEqual([[{ json: { 'x.y': [{ b: 2 }] }, pairedItem: [{ item: 1 }] }]]);
});

test.each([
  [false, ['data', 'data_1', 'data_2']],
  [true, ['data', 'data_1']],
])('with keepOnlyUnique %s the files are %j', async (keepOnlyUnique, keys) => {
  const inputs = [['x', 'x', 'y'].map((id) => ({ json: {}, binary: { data: { id } } }))];
  const parameters = { ...ALL, options: { includeBinaries: true, keepOnlyUnique } };
  expect(Object.keys((await runNode(aggregate, { parameters, inputs })).outputs[0][0].binary)).toEqual(keys);
});

test.each([
  [byFields(), 'at least one field'],
  [byFields('a', 'a'), 'Two lists'],
])('%j fails the node', async (parameters, words) => {
  await expect(runNode(aggregate, { parameters })).rejects.toThrow(words);
});
