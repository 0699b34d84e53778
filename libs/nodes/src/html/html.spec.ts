import { expect, test } from '@jest/globals';
import { jsonOutputs } from '@millrace/node-kit/testing';
import { html } from './index.ts';

const first = async (parameters, items) => (await jsonOutputs(html, { parameters, items }))[0][0];

test('a template needs no leading "=", and what it inserts is not evaluated again', async () => {
  expect(await first({ html: '\\\\ {{ $json.a }} a{b{c}}' }, [{ a: '{{ 1 }}' }])).toEqual({
    html: '\\\\ {{ 1 }} a{b{c}}',
  });
});

test('a table escapes names and cells unless markup is allowed', async () => {
  const table = async (options) =>
    (await first({ operation: 'convertToHtmlTable', options }, [{ '<i>': '<b>' }])).table;
  expect(await table({})).not.toMatch(/<[ib]>/);
  expect(await table({ allowMarkup: true })).toMatch(/<i>.*<b>/);
});

test('a page nested past the limit is refused', async () => {
  await expect(first({ operation: 'extractHtmlContent' }, [{ data: '<div>'.repeat(100_000) }])).rejects.toThrow(
    'nested',
  );
});
