import { expect, test } from '@jest/globals';
import { jsonOutputs } from '@millrace/node-kit/testing';
import { filter } from './index.ts';

const items = [{ ok: true }, { ok: false }];
const parameters = {
  conditions: { conditions: [{ leftValue: '={{ $json.ok }}', operator: { type: 'boolean', operation: 'true' } }] },
};

test('what is dropped is recorded as a second output', async () => {
  expect(await jsonOutputs(filter, { parameters, items })).toEqual([[items[0]], [items[1]]]);
});

test('what is dropped never reaches the error output', async () => {
  const context = { onError: 'continueErrorOutput' };
  expect(await jsonOutputs(filter, { parameters, items, context })).toEqual([[items[0]]]);
});

test('version 1 joins its conditions by combineConditions', async () => {
  const boolean = [true, false].map((value2) => ({ value1: '={{ $json.ok }}', value2 }));
  const kept = async (combineConditions) =>
    (await jsonOutputs(filter, { version: 1, parameters: { conditions: { boolean }, combineConditions }, items }))[0];
  expect([await kept('AND'), await kept('OR')]).toEqual([[], items]);
});
