import { expect, jest, test } from '@jest/globals';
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

test.each([
  ['python', { source: 'return _items', language: 'python' }],
  ['pythonNative', { source: 'return _items', language: 'python' }],
  ['javaScript', { source: 'return items', language: undefined }],
])('%s runs its own source, and not what is left of the other', async (language, task) => {
  const runCode = jest.fn(async (_task) => ({ outputs: [[]] }));
  const parameters = { language, jsCode: 'return items', pythonCode: 'return _items' };
  await runNode(code, { parameters, context: { runCode } });
  expect(runCode.mock.calls[0][0]).toMatchObject(task);
});

test('a failure for all items fails the node, and one for each item only the item', async () => {
  const failures = [{ index: 0, error: new NodeError('mine') }];
  const context = { runCode: async () => ({ outputs: [[]], failures }) };
  await expect(runNode(code, { context })).rejects.toThrow('mine');
  expect(await runNode(code, { parameters: { mode: 'runOnceForEachItem' }, context })).toMatchObject({ failures });
});
