import { afterAll, expect, jest, test } from '@jest/globals';
import { compileTemplate, evaluateTemplates } from '@millrace/expressions';
import { NodeError, NotLoaded, Outage } from '@millrace/workflow';
import { buildForTests, jsonOf, scopeOf } from './testing.ts';

const built = await buildForTests();
const sandbox = built.open();
afterAll(() => built.remove());

async function evaluate(source, scope = scopeOf([{}]), variables = {}) {
  const templates = [{ template: compileTemplate(source, 'text'), parameter: 'value' }];
  return (await evaluateTemplates(templates, scope, [...scope.input().keys()], sandbox, variables))[0];
}

test.each([
  ['{{ [1, 2].map((n) => n * 2).sum() }}', 6],
  ['{{ (() => 1 / 0)() }}', Infinity],
  ['{{ (() => undefined)() }}', undefined],
  ['at {{ DateTime.fromISO("2024-01-31T12:00:00Z").plus(1, "days") }}', 'at 2024-02-01T13:00:00.000+01:00'],
  ['{{ "a".hash("sha1").slice(0, 6) }}', '86f7e4'],
  ['{{ $jmespath({ a: [{ b: 1 }] }, "a[].b") }}', [1]],
  ['{{ $evaluateExpression("n{" + "{ 1 + 1 }" + "}") }}', 'n2'],
  ['{{ [typeof Buffer, typeof Promise, typeof process, typeof WebAssembly].unique() }}', ['undefined']],
])('%s gives %j', async (source, expected) => {
  expect(await evaluate(source, scopeOf([{}], { timezone: 'Europe/Berlin' }))).toEqual([expected]);
});

test('an error of JavaScript gives undefined and one warning', async () => {
  const scope = scopeOf([{}, {}]);
  expect(await evaluate('{{ $json.no.map((a) => a) }}', scope)).toEqual([undefined, undefined]);
  expect(scope.warnings).toEqual(["Cannot read properties of undefined (reading 'map')"]);
});

test('an extension function that rejects its input fails that item alone', async () => {
  const [good, bad] = await evaluate('{{ $json.a.parseJson() }}', scopeOf([{ a: '1' }, { a: '{' }]));
  expect(good).toBe(1);
  expect(bad).toBeInstanceOf(NodeError);
  expect(bad.details.parameter).toBe('value');
});

test('what one expression changes, no other sees', async () => {
  const scope = scopeOf([{ list: [2, 1] }, { list: [4, 3] }]);
  const source = '{{ $input.first().json.list.pop() }} {{ $json.list.sort() }} {{ $json.list.map(String) }}';
  expect(await evaluate(source, scope)).toEqual(['1 1,2 2,1', '1 3,4 4,3']);
});

test("a node's own variables are there", async () => {
  expect(await evaluate('{{ $response.pages.map(Number) }}', undefined, { $response: { pages: ['1'] } })).toEqual([
    [1],
  ]);
});

test('the clock and the random numbers of an effect come out the same again, and differ between items', async () => {
  const run = (seed) =>
    evaluate('{{ [Math.random(), Date.now(), +new Date(), +$now] }}', scopeOf([{}, {}], { frozen: { now: 5, seed } }));
  const [first, again, other] = [await run('a'), await run('a'), await run('b')];
  expect(again).toEqual(first);
  expect(first[0].slice(1)).toEqual([5, 5, 5]);
  expect(new Set([...first, ...other].map(([random]) => random)).size).toBe(4);
});

test('linked items are fetched about once each', async () => {
  const scope = scopeOf(Array.from({ length: 3000 }, (_, n) => ({ n })));
  const linkedItem = jest.spyOn(scope, 'linkedItem');
  const values = await evaluate('{{ (() => $("Before").item.json.n)() }}', scope);
  expect(values).toEqual(scope.output('Before').map(({ json }) => json.n));
  expect(linkedItem.mock.calls.length).toBeLessThan(3000 + 1024);
});

const READERS = {
  'the fast path': async (scope) => (await evaluate('{{ $vars.region }}', scope))[0],
  'a sandboxed expression': async (scope) =>
    (await evaluate('{{ (() => { try { return $vars.region } catch { return 0 } })() }}', scope))[0],
  code: async (scope) => (await jsonOf(sandbox, 'try { return $vars } catch { return {} }', { scope }))[0].region,
};

test.each(Object.keys(READERS))('%s waits for what is not loaded', async (name) => {
  const scope = scopeOf([{}]);
  jest.spyOn(scope, 'variables').mockImplementationOnce(() => {
    throw new NotLoaded(Promise.resolve());
  });
  expect(await READERS[name](scope)).toBe('eu');
});

test.each(Object.keys(READERS))('an outage passes through %s', async (name) => {
  const scope = scopeOf([{}]);
  const outage = new Outage('The store is away');
  scope.variables = () => {
    throw new NotLoaded(Promise.reject(outage));
  };
  await expect(READERS[name](scope)).rejects.toBe(outage);
});

test('an expression reads its node id, the parameters beside it, and a linked item', async () => {
  const scope = scopeOf([{ n: 1 }, { n: 2 }], { nodeId: 'id' });
  scope.nodeParameters = () => ({ name: 'top', list: { rows: [{ name: 'a' }, { name: 'b' }] } });
  const reads = `[$nodeId, $parameter['&name'], $parameter.name, $getPairedItem('Before', {}, { item: 1 }).json.n]`;
  const templates = [reads, `${reads}.map((each) => each)`].map((code) => ({
    template: compileTemplate(`{{ ${code} }}`, 'text'),
    parameter: 'list.rows[1].value',
  }));
  const expected = [['id', 'b', 'top', 1]];
  expect(await evaluateTemplates(templates, scope, [0], sandbox)).toEqual([expected, expected]);
});
