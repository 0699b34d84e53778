import { expect, test } from '@jest/globals';
import { NodeError } from '@millrace/node-kit';
import { prepareNode, runNode } from '@millrace/node-kit/testing';
import { code } from './index.ts';

test.each([
  ['await this.helpers.httpRequest({})', true],
  ['await helpers.request({})', true],
  ['const { request } = this.helpers', true],
  ['return { request: $json.request }', false],
])('%s is an effect: %s', (jsCode, effect) => {
  expect(prepareNode(code, { parameters: { jsCode } }).traits.effect).toBe(effect);
});

test('Python is refused by name, but what is left of it in a JavaScript node is not', () => {
  const pythonCode = 'return _items';
  expect(prepareNode(code, { parameters: { language: 'python', pythonCode } }).problems).toEqual([
    expect.stringContaining('python'),
  ]);
  expect(prepareNode(code, { parameters: { jsCode: 'return items', pythonCode } }).problems).toEqual([]);
});

test('a failure for all items fails the node, and one for each item only the item', async () => {
  const failures = [{ index: 0, error: new NodeError('mine') }];
  const context = { runCode: async () => ({ outputs: [[]], failures }) };
  await expect(runNode(code, { context })).rejects.toThrow('mine');
  expect(await runNode(code, { parameters: { mode: 'runOnceForEachItem' }, context })).toMatchObject({ failures });
});
