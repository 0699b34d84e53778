import { runInNewContext } from 'node:vm';
import { expect, test } from '@jest/globals';
import { itemOutputs, jsonOutputs } from '@millrace/node-kit/testing';
import { markdown } from '../markdown/index.ts';
import { merge } from '../merge/index.ts';
import { renameKeys } from '../rename-keys/index.ts';

/** Like the sandbox, a bare context that only JSON enters and leaves. */
const context = {
  runCode: async ({ source, items }) => ({
    outputs: [JSON.parse(runInNewContext(`JSON.stringify((function (items) {${source}})(${JSON.stringify(items)}))`))],
  }),
};

const inputs = [[{ json: { id: 1, k: 'a' } }, { json: { id: 2, k: 'a' } }], [{ json: { id: 2, v: true } }]];
const query = async (query) =>
  (await itemOutputs(merge, { parameters: { mode: 'combineBySql', query }, inputs, context }))[0];

test('a joined row is linked to the items that it came from, and lacks the columns of a missing one', async () => {
  expect(await query('SELECT a.id, input2.v FROM input1 AS a LEFT JOIN input2 ON a.id = input2.id')).toEqual([
    { json: { id: 1 }, pairedItem: [{ input: 0, item: 0 }] },
    {
      json: { id: 2, v: true },
      pairedItem: [
        { input: 0, item: 1 },
        { input: 1, item: 0 },
      ],
    },
  ]);
});

test.each([
  ['SELECT DISTINCT k FROM input1', [{ k: 'a' }]],
  ['SELECT k, SUM(id) AS n FROM input1 GROUP BY k', [{ k: 'a', n: 3 }]],
  [
    'SELECT * FROM input1 UNION SELECT * FROM input1',
    [
      { id: 1, k: 'a' },
      { id: 2, k: 'a' },
    ],
  ],
  ['SELECT DISTINCT * FROM input2', [{ id: 2, v: true }]],
  ['SELECT * FROM input1 WHERE id = 9', []],
])('links do not change what %s gives', async (text, expected) => {
  expect((await query(text)).map(({ json }) => json)).toEqual(expected);
});

test('a bad query fails with its cause', async () => {
  await expect(query('SELECT * FROM input3')).rejects.toThrow('input3');
});

test('each item gets the HTML of its own Markdown', async () => {
  const parameters = { mode: 'markdownToHtml', markdown: '={{ $json.data }}' };
  expect(await jsonOutputs(markdown, { parameters, items: [{ data: '*a*' }, { data: 'b' }], context })).toEqual([
    [{ data: '<p><em>a</em></p>' }, { data: '<p>b</p>' }],
  ]);
});

test('a regex renames what the pairs leave', async () => {
  const parameters = {
    keys: { key: [{ currentKey: 'o.a', newKey: 'x_a' }] },
    additionalOptions: { regexReplacement: { replacements: [{ searchRegex: '^x_', replaceRegex: '' }] } },
  };
  expect(await jsonOutputs(renameKeys, { parameters, items: [{ o: { a: 1 } }, { x_b: 2 }], context })).toEqual([
    [{ o: {}, a: 1 }, { b: 2 }],
  ]);
});
