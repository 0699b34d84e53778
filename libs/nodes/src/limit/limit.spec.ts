import { expect, test } from '@jest/globals';
import { runNode } from '@millrace/node-kit/testing';
import { limit } from './index.ts';

const kept = async (parameters) =>
  (await runNode(limit, { parameters, items: [{}, {}, {}] })).outputs[0].map(({ pairedItem }) => pairedItem);

test.each([
  [{}, [0]],
  [{ maxItems: 2, keep: 'lastItems' }, [1, 2]],
  [{ maxItems: 9, keep: 'lastItems' }, [0, 1, 2]],
  [{ maxItems: 0, keep: 'lastItems' }, []],
])('%j keeps the items %j', async (parameters, expected) => {
  expect(await kept(parameters)).toEqual(expected);
});

test('a negative number fails the node', async () => {
  await expect(kept({ maxItems: -1 })).rejects.toThrow('0 or more');
});
