import { expect, test } from '@jest/globals';
import { jsonOutputs, runNode } from '@millrace/node-kit/testing';
import { summarize } from './index.ts';

const of = (summary) => ({ fieldsToSummarize: { values: [{ field: 'v', ...summary }] } });
const run = async (parameters, items, version) => (await jsonOutputs(summarize, { parameters, items, version }))[0];
const values = (...all) => all.map((v) => ({ v }));

test.each([
  [{}, { count_v: 4 }],
  [{ includeEmpty: true }, { count_v: 7 }],
  [{ aggregation: 'countUnique' }, { unique_count_v: 3 }],
  [{ aggregation: 'sum' }, { sum_v: 23 }],
  [{ aggregation: 'average' }, { average_v: 5.75 }],
  [{ aggregation: 'min' }, { min_v: 2 }],
  [{ aggregation: 'max' }, { max_v: 10 }],
  [{ aggregation: 'append' }, { appended_v: ['10', '9', 2, 2] }],
  [{ aggregation: 'concatenate', separateBy: 'other', customSeparator: '|' }, { concatenated_v: '10|9|2|2' }],
])('%j gives %j', async (summary, expected) => {
  expect(await run(of(summary), values('10', '9', 2, 2, null, '', undefined))).toEqual([expected]);
});

test('the maximum of long integers is exact', async () => {
  const [{ max_v }] = await run(of({ aggregation: 'max' }), values('9007199254740992', '9007199254740993'));
  expect(max_v).toBe('9007199254740993');
});

test('groups come in order of first appearance, each linked to its members', async () => {
  const parameters = { ...of({}), fieldsToSplitBy: 'v' };
  expect((await runNode(summarize, { parameters, items: values(2, 1, 2) })).outputs[0]).toEqual([
    { json: { count_v: 2, v: 2 }, pairedItem: [{ item: 0 }, { item: 2 }] },
    { json: { count_v: 1, v: 1 }, pairedItem: [{ item: 1 }] },
  ]);
});

test('in a single item, groups whose keys read alike are one', async () => {
  const parameters = { ...of({}), fieldsToSplitBy: 'v', options: { outputFormat: 'singleItem' } };
  expect(await run(parameters, values(1, '1'))).toEqual([{ 1: { count_v: 2 } }]);
});

test('a field that no item has fails version 1 only', async () => {
  await expect(run(of({}), [{}], 1)).rejects.toThrow('No item has the field "v"');
  expect(await run(of({ aggregation: 'average' }), [{}], 1.1)).toEqual([{ average_v: null }]);
});
