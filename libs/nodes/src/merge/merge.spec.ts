import { describe, expect, test } from '@jest/globals';
import { jsonOutputs, prepareNode, runNode } from '@millrace/node-kit/testing';
import { merge } from './index.ts';

const inputsOf = (...lists) => lists.map((list) => list.map((json) => ({ json })));
const merged = async (parameters, lists, version) =>
  (await jsonOutputs(merge, { version, parameters, inputs: inputsOf(...lists) }))[0];
const BY_ID = { mode: 'combine', fieldsToMatchString: 'id' };
const BY_POSITION = { mode: 'combine', combineBy: 'combineByPosition' };

test('appended items link to the input that brought them', async () => {
  const { outputs } = await runNode(merge, { parameters: { numberInputs: 3 }, inputs: inputsOf([{ a: 1 }], [], [{}]) });
  expect(outputs[0].map(({ pairedItem }) => pairedItem)).toEqual([
    { input: 0, item: 0 },
    { input: 2, item: 0 },
  ]);
});

describe('by fields', () => {
  const [onlyA, a, b, onlyB] = [{ id: 0 }, { id: 1, a: 1 }, { id: 1, b: 1 }, { id: 2 }];
  const both = { ...a, ...b };

  test.each([
    [{}, [both]],
    [{ outputDataFrom: 'input2' }, [b]],
    [{ joinMode: 'keepEverything' }, [both, onlyA, onlyB]],
    [{ joinMode: 'enrichInput1' }, [both, onlyA]],
    [{ joinMode: 'enrichInput2' }, [both, onlyB]],
    [{ joinMode: 'keepNonMatches', outputDataFrom: 'input1' }, [onlyA]],
    [
      { joinMode: 'keepNonMatches' },
      [
        { id: 0, _source: 'input1' },
        { id: 2, _source: 'input2' },
      ],
    ],
  ])('%j gives %j', async (parameters, expected) => {
    expect(
      await merged({ ...BY_ID, ...parameters }, [
        [onlyA, a],
        [b, onlyB],
      ]),
    ).toEqual(expected);
  });

  test.each([
    [1, '1', false, true],
    [true, '1', false, false],
    [null, null, true, true],
    [undefined, undefined, false, false],
    [{ a: 1, b: 2 }, { b: 2, a: 1 }, true, true],
  ])('%j and %j match: %s, and with fuzzyCompare: %s', async (left, right, ...expected) => {
    const matches = async (fuzzyCompare) =>
      (await merged({ ...BY_ID, options: { fuzzyCompare } }, [[{ id: left }], [{ id: right }]])).length === 1;
    expect([await matches(false), await matches(true)]).toEqual(expected);
  });

  test('every pair gives an item, unless only the first match is wanted', async () => {
    const lists = [[a], [b, { id: 1, b: 2 }]];
    expect(await merged(BY_ID, lists)).toHaveLength(2);
    expect(await merged({ ...BY_ID, options: { multipleMatches: 'first' } }, lists)).toEqual([both]);
  });

  test('a join that would make over a million items fails before it makes any', async () => {
    const same = Array.from({ length: 1001 }, () => a);
    await expect(merged(BY_ID, [same, same])).rejects.toThrow('1002001 items');
  });
});

describe('clashes', () => {
  const lists = [[{ o: { a: 1 }, l: [1, 2], t: 'x' }], [{ o: { b: 1 }, l: [9], t: '' }]];
  const clashing = (values) => merged({ ...BY_POSITION, options: { clashHandling: { values } } }, lists);

  test.each([
    [{}, { o: { a: 1, b: 1 }, l: [9, 2], t: '' }],
    [
      { mergeMode: 'shallowMerge', overrideEmpty: true },
      { o: { b: 1 }, l: [9], t: 'x' },
    ],
    [{ resolveClash: 'preferInput1' }, { o: { a: 1, b: 1 }, l: [1, 2], t: 'x' }],
  ])('%j gives %j', async (values, expected) => {
    expect(await clashing(values)).toEqual([expected]);
  });

  test('__proto__ is a field like any other', async () => {
    const [json] = await merged(BY_POSITION, [[{}], [JSON.parse('{"__proto__":{"a":1}}')]]);
    expect(JSON.stringify(json)).toBe('{"__proto__":{"a":1}}');
  });

  test('files are joined, and those of input 2 win', async () => {
    const inputs = [[{ json: {}, binary: { a: { id: 1 }, b: { id: 1 } } }], [{ json: {}, binary: { b: { id: 2 } } }]];
    const { outputs } = await runNode(merge, { parameters: BY_POSITION, inputs });
    expect(outputs[0][0].binary).toEqual({ a: { id: 1 }, b: { id: 2 } });
  });
});

test.each([
  [3.2, BY_POSITION, [{ a: 1, b: '2' }]],
  [3.2, { ...BY_POSITION, options: { includeUnpaired: true } }, [{ a: 1, b: '2' }, { a: 2 }]],
  [3.2, { mode: 'chooseBranch', useDataOfInput: 2 }, [{ b: '2' }]],
  [
    2.1,
    { mode: 'combine', combinationMode: 'multiplex' },
    [
      { a: 1, b: '2' },
      { a: 2, b: '2' },
    ],
  ],
  [2.1, { mode: 'chooseBranch', output: 'empty' }, [{}]],
  [1, { mode: 'mergeByKey', propertyName1: 'a', propertyName2: 'b' }, [{ a: 1 }, { a: 2 }]],
  [1, { mode: 'removeKeyMatches', propertyName1: 'a', propertyName2: 'b' }, [{ a: 1 }]],
  [1, { mode: 'mergeByIndex', join: 'inner' }, [{ a: 1, b: '2' }]],
])('version %d with %j gives %j', async (version, parameters, expected) => {
  expect(await merged(parameters, [[{ a: 1 }, { a: 2 }], [{ b: '2' }]], version)).toEqual(expected);
});

test.each([[{ numberInputs: 11 }, 'numberInputs']])('publishing refuses %j', (parameters, words) => {
  expect(prepareNode(merge, { parameters }).problems.join()).toContain(words);
});
