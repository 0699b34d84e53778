import { expect, test } from '@jest/globals';
import { jsonOutputs, prepareNode } from '@millrace/node-kit/testing';
import { guarded } from './guarded.ts';

const description = { name: 'acme.odd', displayName: 'Odd', description: '', version: [1], properties: [] };
const giving = (result: unknown) => guarded({ description, run: () => result as never });

test.each([[[[{ json: {} }]]], [{ outputs: [{ json: {} }] }], [{ outputs: [[{ a: 1 }]] }], [null]])(
  'the result %j fails its node by name',
  async (result) => {
    await expect(jsonOutputs(giving(result), {})).rejects.toThrow('"acme.odd" has failed: its result is not');
  },
);

test('items pass', async () => {
  expect(await jsonOutputs(giving({ outputs: [[{ json: { a: 1 } }], []] }), {})).toEqual([[{ a: 1 }], []]);
});

test('a route that throws is a problem for publishing', () => {
  const route = () => {
    throw new Error('No path');
  };
  const node = guarded({ description, trigger: { on: 'webhook' }, webhook: { route } as never });
  expect(prepareNode(node, {}).problems).toEqual(['The node type "acme.odd" has failed: No path']);
});
