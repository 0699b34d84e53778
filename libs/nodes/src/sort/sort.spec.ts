import { runInNewContext } from 'node:vm';
import { expect, test } from '@jest/globals';
import { runNode } from '@millrace/node-kit/testing';
import { sort } from './index.ts';

const by = (orders) => ({
  sortFieldsUi: { sortField: Object.entries(orders).map(([fieldName, order]) => ({ fieldName, order })) },
});

async function order(parameters, items) {
  const runCode = async ({ source }) => ({
    outputs: [[runInNewContext(`(() => { ${source} })()`, { items: items.map((json) => ({ json })) })]],
  });
  const { outputs } = await runNode(sort, { parameters, items, context: { runCode } });
  return outputs[0].map(({ pairedItem }) => pairedItem);
}

const values = (...all) => all.map((v) => ({ v }));

test('later fields break ties, and what is still tied keeps its order', async () => {
  const items = [
    { a: 1, b: 1 },
    { a: 0, b: 1 },
    { a: 1, b: 2 },
    { a: 1, b: 1 },
  ];
  expect(await order(by({ a: 'ascending', b: 'descending' }), items)).toEqual([1, 2, 0, 3]);
});

test('text goes by code unit, without case', async () => {
  expect(await order(by({ v: 'ascending' }), values('é', 'Z', 'a', '9', '10'))).toEqual([4, 3, 2, 1, 0]);
});

test('a field that no item has fails the node', async () => {
  await expect(order(by({ w: 'ascending' }), values(1))).rejects.toThrow('"w"');
});

test('a shuffle keeps every item once', async () => {
  expect((await order({ type: 'random' }, values(0, 1, 2, 3))).sort()).toEqual([0, 1, 2, 3]);
});

test('code compares a with b, and may end in a comment', async () => {
  expect(await order({ type: 'code', code: 'return b.json.v - a.json.v // down' }, values(1, 3, 2))).toEqual([1, 2, 0]);
});

test.each([
  ['a.json.v - b.json.v', 'must return'],
  ['return 0 }; return { json: { order: [0, 0] } }; {', 'only compare'],
])('the code %j fails the node', async (code, words) => {
  await expect(order({ type: 'code', code }, values(1, 2))).rejects.toThrow(words);
});
