import { expect, test } from '@jest/globals';
import { jsonOutputs } from '@millrace/node-kit/testing';
import { xml } from './index.ts';

test.each([
  ['an entity of its own', '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', 'entity'],
  ['deep nesting', '<a>'.repeat(20_000) + '</a>'.repeat(20_000), 'nested'],
  ['a wrong end tag', '<a>\n<b></a>', 'Line: 1'],
])('XML with %s is refused', async (_name, data, message) => {
  await expect(jsonOutputs(xml, { items: [{ data }] })).rejects.toThrow(message);
});

test('markup in a value stays text', async () => {
  const items = [{ a: { b: '</b>&' } }];
  const [written] = await jsonOutputs(xml, { parameters: { mode: 'jsonToxml' }, items });
  expect(await jsonOutputs(xml, { items: written })).toEqual([items]);
});
