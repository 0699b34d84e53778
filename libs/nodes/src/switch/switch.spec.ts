import { expect, test } from '@jest/globals';
import { jsonOutputs, prepareNode } from '@millrace/node-kit/testing';
import { switchNode } from './index.ts';

const above = (rightValue) => ({
  conditions: {
    conditions: [{ leftValue: '={{ $json.v }}', rightValue, operator: { type: 'number', operation: 'gt' } }],
  },
});
const rules = { values: [above(10), above(1)] };

async function route(parameters, values, version) {
  const outputs = await jsonOutputs(switchNode, { version, parameters, items: values.map((v) => ({ v })) });
  return outputs.map((items) => items.map(({ v }) => v));
}

test.each([
  [{}, [[20], [5]]],
  [{ fallbackOutput: 'extra' }, [[20], [5], [0]]],
  [{ fallbackOutput: 0 }, [[20, 0], [5]]],
  [{ allMatchingOutputs: true, fallbackOutput: 'extra' }, [[20], [20, 5], [0]]],
])('rules with the options %j route to %j', async (options, expected) => {
  expect(await route({ rules, options }, [20, 5, 0])).toEqual(expected);
});

test('an expression gives the output as a number, as text or as a boolean', async () => {
  expect(await route({ mode: 'expression', output: '={{ $json.v }}' }, [0, '1', true])).toEqual([[0], ['1', true]]);
});

test.each([null, 0.5, -1, 4, 'a'])('the output %j fails the item', async (value) => {
  await expect(route({ mode: 'expression', output: '={{ $json.v }}' }, [value])).rejects.toThrow('from 0 to 3');
});

test('in version 1 a rule names its output, and in version 2 it has its own', async () => {
  const legacy = { dataType: 'string', value1: '={{ $json.v }}', rules: { rules: [{ value2: 'a', output: 2 }] } };
  expect(await route({ ...legacy, fallbackOutput: 1 }, ['a', 'b'], 1)).toEqual([[], ['b'], ['a']]);
  expect(await route(legacy, ['a', 'b'], 2)).toEqual([['a']]);
});

test.each([
  [1, {}, 4],
  [2, { mode: 'expression', outputsAmount: 6 }, 6],
  [3.2, { rules, options: { fallbackOutput: 'extra' } }, 3],
])('version %d with %j has its error output after %d others', (version, parameters, outputs) => {
  expect(prepareNode(switchNode, { version, parameters }).traits.outputs).toBe(outputs);
});

test('publishing refuses a number of outputs beyond reason', () => {
  const { problems } = prepareNode(switchNode, { parameters: { mode: 'expression', numberOutputs: 1e9 } });
  expect(problems.join()).toContain('number of outputs');
});
