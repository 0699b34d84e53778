import { expect, test } from '@jest/globals';
import { jsonOutputs } from '@millrace/node-kit/testing';
import { compareDatasets } from './index.ts';

async function counts(a, b, parameters) {
  const inputs = [a, b].map((list) => list.map((json) => ({ json })));
  const mergeByFields = { values: [{ field1: 'id', field2: 'id' }] };
  const outputs = await jsonOutputs(compareDatasets, { inputs, parameters: { mergeByFields, ...parameters } });
  return outputs.map((items) => items.length);
}

test.each([
  ['further matches are only in B', [{ id: 1 }], [{ id: 1 }, { id: 1 }], {}, [0, 1, 0, 1]],
  [
    'all matches pair on request',
    [{ id: 1 }],
    [{ id: 1 }, { id: 1 }],
    { options: { multipleMatches: 'all' } },
    [0, 2, 0, 0],
  ],
  [
    'skipped fields may differ',
    [{ id: 1, o: { t: 1 } }],
    [{ id: 1, o: { t: 2 } }],
    { options: { skipFields: 'o.t' } },
    [0, 1, 0, 0],
  ],
  ['a fuzzy comparison ignores types', [{ id: 1, v: 2 }], [{ id: '1', v: '2' }], { fuzzyCompare: true }, [0, 1, 0, 0]],
])('%s', async (_name, a, b, parameters, expected) => {
  expect(await counts(a, b, parameters)).toEqual(expected);
});
