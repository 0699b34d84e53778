import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { NodeError } from '@millrace/workflow';
import { extensionTables } from './extensions/call.ts';
import { EXTENSION_NAMES } from './extensions/names.ts';
import { compileTemplate, evaluateTemplates } from './index.ts';

const ROW = { n: 0, text: 'say "hi"', list: [1, 2], object: { a: 1 }, nothing: null };

async function evaluate(source, { style = 'text', rows = [ROW] } = {}) {
  const scope = { input: () => rows.map((json) => ({ json })), warn: jest.fn() };
  const slowPath = {
    evaluate: jest.fn(async (requests) => requests.map(({ itemIndexes }) => itemIndexes.map(() => 'sandboxed'))),
  };
  const templates = [{ template: compileTemplate(source, style), parameter: 'field' }];
  const [values] = await evaluateTemplates(templates, scope, [...rows.keys()], slowPath);
  return { value: values[0], values, warn: scope.warn, slow: slowPath.evaluate };
}

afterEach(() => jest.restoreAllMocks());

describe('a template', () => {
  test.each([
    ['{{ $json.object }}', { a: 1 }],
    [' {{ $json.object }}', ' [object Object]'],
    ['{{ $json.n }}|{{ $json.nothing }}|{{ $json.no }}|{{ 0 / 0 }}|{{ $json.list }}|{{ false }}', '0||||1,2|false'],
    ['{{ { a: $json.n } }}', { a: 0 }],
    ['a {{ $json.n', 'a 0'],
    ['\\{{ 1 }} \\\\ {{ 2 }}', '\\{{ 1 }} \\ 2'],
    ['{{ $json.no?.a ?? "x" }}', 'x'],
    ['{{ $if(true, 1, $json.no.toNumber()) }}', 1],
  ])('%s gives %j', async (source, expected) => {
    expect((await evaluate(source)).value).toEqual(expected);
  });

  test.each(['{{}}', '{{ 1 + }}', '{{ "}}" }}', '{{ const a = 1 }}', '{{ $json.text.toNumber() }}'])(
    '%s fails, naming its parameter',
    async (source) => {
      const { value } = await evaluate(source);
      expect(value).toBeInstanceOf(NodeError);
      expect(value.details.parameter).toBe('field');
    },
  );

  test('in JSON, writes objects as JSON and keeps text inside its quotes', async () => {
    const { value } = await evaluate('{"a": {{ $json.object }}, "b": "{{ $json.text }}", "c": {{ $json.nothing }} }', {
      style: 'json',
    });
    expect(JSON.parse(value)).toEqual({ a: { a: 1 }, b: 'say "hi"', c: null });
  });

  test('loses the whole expression to a missing path, with a warning', async () => {
    const { value, warn } = await evaluate('{{ $json.no.a || "x" }}');
    expect(value).toBeUndefined();
    expect(warn).toHaveBeenCalledWith("Cannot read properties of undefined (reading 'a')", 'field');
  });
});

describe('the sandbox gets', () => {
  test.each([
    '$json.text.replace(/a/, "")',
    '$json.list.map((n) => n)',
    '$json.text.repeat(1e9)',
    '$json.constructor',
    '$now.setZone("UTC")',
  ])('%s', async (code) => {
    expect((await evaluate(`{{ ${code} }}`)).value).toBe('sandboxed');
  });

  test('only the items that need it, in one call', async () => {
    const { values, slow } = await evaluate('{{ $json.a ?? $now }}', { rows: [{}, { a: 1 }, {}] });
    expect(values).toEqual(['sandboxed', 1, 'sandboxed']);
    expect(slow).toHaveBeenCalledTimes(1);
  });

  test('the items that are left when an expression has used up its time', async () => {
    let now = 0;
    jest.spyOn(performance, 'now').mockImplementation(() => (now += 200));
    const { values } = await evaluate('{{ $json.n }}', { rows: Array(20).fill(ROW) });
    expect(values).toEqual([...Array(16).fill(0), ...Array(4).fill('sandboxed')]);
  });
});

test('the list of extension names is that of the functions', () => {
  const names = Object.values(extensionTables({})).flatMap((table) => Object.keys(table));
  expect(new Set(names)).toEqual(EXTENSION_NAMES);
});
