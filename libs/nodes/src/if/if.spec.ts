import { runInNewContext } from 'node:vm';
import { describe, expect, jest, test } from '@jest/globals';
import { jsonOutputs, prepareNode, runNode } from '@millrace/node-kit/testing';
import { Outage } from '@millrace/workflow';
import { ifNode } from './index.ts';

const on = (type, operation, rightValue) => ({
  leftValue: '={{ $json.v }}',
  rightValue,
  operator: { type, operation },
});
const items = (...values) => values.map((v) => ({ v }));

test('each item leaves by one output, with its files and its link', async () => {
  const inputs = [[{ json: { v: 1 }, binary: { data: {} } }, { json: { v: 3 } }]];
  const { outputs } = await runNode(ifNode, {
    parameters: { conditions: { conditions: [on('number', 'gt', 2)] } },
    inputs,
  });
  expect(outputs).toEqual([[{ json: { v: 3 }, pairedItem: 1 }], [{ ...inputs[0][0], pairedItem: 0 }]]);
});

test('an item that cannot be tested fails alone, and is meant for the false output', async () => {
  const parameters = { conditions: { conditions: [on('number', 'gt', 2)] } };
  const { outputs, failures } = await runNode(ifNode, { parameters, items: items('x', 3) });
  expect(outputs[0]).toHaveLength(1);
  expect(failures).toMatchObject([{ index: 0, passTo: 1 }]);
});

test.each([
  ['all', [items(1), items(2, 9)]],
  ['any', [items(1, 2), items(9)]],
])('version 1 needs %s of its conditions', async (combineOperation, expected) => {
  const value1 = '={{ $json.v }}';
  const conditions = { number: [{ value1, value2: 5 }], string: [{ value1, value2: 1 }] };
  const parameters = { conditions, combineOperation };
  expect(await jsonOutputs(ifNode, { version: 1, parameters, items: items(1, 2, 9) })).toEqual(expected);
});

describe('regexes', () => {
  const sandbox = () =>
    jest.fn(async ({ source, items }) => ({ outputs: [runInNewContext(`(() => { ${source} })()`, { items })] }));
  const match = (conditions, values, runCode = sandbox()) =>
    runNode(ifNode, { parameters: { conditions }, items: items(...values), context: { runCode } });
  const indexes = ({ outputs }) => outputs[0].map(({ pairedItem }) => pairedItem);

  test('one call to the sandbox answers every regex for every item', async () => {
    const runCode = sandbox();
    const conditions = [on('string', 'regex', '/^a/gi'), on('string', 'notRegex', 'z$')];
    expect(indexes(await match({ conditions }, ['Ab', 'Ac', 'az', 'b'], runCode))).toEqual([0, 1]);
    expect(runCode).toHaveBeenCalledTimes(1);
  });

  test('a regex that decides keeps a later condition from failing', async () => {
    const conditions = [on('string', 'regex', '^a'), on('number', 'gt', 1)];
    const result = await match({ conditions, combinator: 'or' }, ['a', 'b']);
    expect([indexes(result), result.failures.map(({ index }) => index)]).toEqual([[0], [1]]);
  });

  test('a broken pattern fails only the items that reach it', async () => {
    const { failures } = await match({ conditions: [on('string', 'notEmpty'), on('string', 'regex', '(')] }, ['', 'a']);
    expect(failures).toMatchObject([{ index: 1, error: { message: expect.stringContaining('regex') } }]);
  });

  test('an outage is no failure of an item', async () => {
    const away = () => Promise.reject(new Outage('away'));
    await expect(match({ conditions: [on('string', 'regex', 'a')] }, ['a'], away)).rejects.toBeInstanceOf(Outage);
  });
});

test.each([
  [{ conditions: [1] }, 'list of conditions'],
  [{ conditions: [], combinator: 'xor' }, '"xor"'],
])('publishing refuses the conditions %j', (conditions, words) => {
  expect(prepareNode(ifNode, { parameters: { conditions } }).problems.join()).toContain(words);
});
