import { expect, test } from '@jest/globals';
import { jsonOutputs } from '@millrace/node-kit/testing';
import { removeDuplicates } from './index.ts';

test('leaving out an object leaves out all that is in it', async () => {
  const items = [
    { a: 1, o: { t: 1 } },
    { a: 1, o: { t: 2 } },
  ];
  const parameters = { compare: 'allFieldsExcept', fieldsToExclude: 'o' };
  expect(await jsonOutputs(removeDuplicates, { parameters, items })).toEqual([[items[0]]]);
});

test.each([
  [[{ o: { a: 1 } }, { o: {} }], 'Item 1 has no field "o.a"'],
  [[{ a: 1 }, { a: '1' }], 'string in item 1'],
])('%j cannot be compared', async (items, message) => {
  await expect(jsonOutputs(removeDuplicates, { items })).rejects.toThrow(message);
});
