import { afterAll, expect, test } from '@jest/globals';
import { buildForTests, jsonOf, runSource, scopeOf } from './testing.ts';

const built = await buildForTests();
const sandbox = built.open();
afterAll(() => built.remove());

const given = (more = {}) => ({ language: 'python' as const, scope: scopeOf([{ n: 1 }, { n: 2 }]), ...more });
const python = (source, more?) => jsonOf(sandbox, source, given(more));
const valueOf = async (code, before = '', more?) => (await python(`${before}\nreturn {"v": ${code}}`, more))[0].v;
const each = { mode: 'eachItem' };

test('runs once for all items, and once for each', async () => {
  expect(await python('return [{"json": {"sum": sum(i["json"]["n"] for i in _items)}}]')).toEqual([{ sum: 3 }]);
  expect(await python('_item["json"]["n"] *= 10\nreturn _item', each)).toEqual([{ n: 10 }, { n: 20 }]);
  expect(await python('if _json.n == 1:\n  return\nreturn _input.item', each)).toEqual([{ n: 2 }]);
});

test('the older variables read and write fields with dots, and are the same items', async () => {
  const source = `for item in _input.all():
  item.json.a = item.json.n
  item.json.b = f'{item.json.n + 1}'
  item.json.n += (_input  # the first
    .first().json.to_py().get("a"))
return _input.all() # all`;
  const { outputs } = await runSource(sandbox, source, given());
  expect(outputs[0]).toEqual([
    { json: { n: 2, a: 1, b: '2' }, pairedItem: { item: 0 } },
    { json: { n: 3, a: 2, b: '3' }, pairedItem: { item: 1 } },
  ]);
});

test('reads other nodes and the execution', async () => {
  const source = `return {"n": _('Before').item.json.n, "all": len(_("Before").all()), "at": _itemIndex, "in": [_execution.id, _vars.region]}`;
  expect(await python(source, each)).toEqual([
    { n: 2, all: 2, at: 0, in: ['1', 'eu'] },
    { n: 1, all: 2, at: 1, in: ['1', 'eu'] },
  ]);
  await expect(python(`_('Nowhere')`)).rejects.toThrow('no node named "Nowhere"');
  await expect(python('_input.all()', each)).rejects.toThrow('once for each item');
  expect(await valueOf('_execution.constructor')).toBe(null);
});

test('static data passes from item to item, and is saved', async () => {
  const scope = scopeOf([{}, {}]);
  await python('s = _getWorkflowStaticData("global")\ns["n"] = s.get("n", 0) + 1', { ...each, scope });
  expect(scope.staticData('global')).toEqual({ n: 2 });
});

test('modules keep their attributes, and the clock is in the zone of the workflow', async () => {
  const imports = 'import math, re, datetime as d\nfrom datetime import datetime, date, timezone';
  expect(await valueOf('[math.pi, re.sub("A", "b", "a", flags=re.I), date(2024, 1, 2).year]', imports)).toEqual([
    Math.PI,
    'b',
    2024,
  ]);
  const scope = scopeOf([{}], { timezone: 'Asia/Tokyo' });
  const clocks = '[_now, datetime.now(timezone.utc), d.datetime.now(), datetime.utcnow(), date.today(), _today]';
  const [now, utc, local, naive, day, today] = (await valueOf(clocks, imports, { scope })) as string[];
  for (const text of [now, utc, `${local}+09:00`, `${naive}Z`])
    expect(Math.abs(Date.parse(text) - Date.now())).toBeLessThan(600_000);
  expect([now.slice(-6), utc.slice(-6)]).toEqual(['+09:00', '+00:00']);
  expect(today).toBe(`${day}T00:00:00+09:00`);
});

test('values leave as JSON, and a big integer keeps its digits', async () => {
  expect(await valueOf('[(1, 2), {3}, float("nan"), 2**70, "é😀"]')).toEqual([
    [1, 2],
    [3],
    null,
    '1180591620717411303424',
    'é😀',
  ]);
});

test('a function sees what is defined after it', async () => {
  expect(await valueOf('f()', 'def f():\n  return g() + LATE\ndef g():\n  return 1\nLATE = 2')).toBe(3);
  expect(await valueOf('sum', 'def f():\n  return sum([1])\nsum = f()')).toBe(1);
});

test('print is captured', async () => {
  const { logs } = await runSource(sandbox, 'print("n", _json)\nprint("a", end="")\nreturn []', given());
  expect(logs).toEqual(["n {'n': 1}", 'a']);
});

test.each([
  ['x = 1\nimport pandas', /'pandas' \[line 2\]/],
  ['class A: pass', /class definitions/],
  ['"{}".format(1)', /'format' \[line 1\]/],
  ['import os\nos.getenv("HOME")', /os\.getenv/],
  ['def f():\n  raise ValueError("mine")\nf()', /ValueError: mine \[line 2\]/],
  ['_json.missing', /'missing' \[line 1\]/],
  [`__ask('[0, "$evaluateExpression", ["{{ 1 }}"]]')`, /no method/],
  ['return [', /SyntaxError/],
  ['[{"a": 1}]', /returned nothing/],
])('%j fails by name', async (source, message) => {
  await expect(python(source)).rejects.toThrow(message);
});

test('the limits hold, and a busy script holds up no other', async () => {
  const strict = built.open({ codeTimeoutMs: 3000, memoryMb: 32 });
  let hasEnded = false;
  const endless = jsonOf(strict, 'while True: pass', given()).catch(({ message }) => (hasEnded = message));
  expect(await jsonOf(strict, 'return []', given())).toEqual([]);
  expect(hasEnded).toBe(false);
  expect(await endless).toMatch(/3 s, which is its time limit/);
  await expect(jsonOf(strict, 'a = []\nwhile True: a.append("x" * 9999)', given())).rejects.toThrow('32 MiB');
}, 60_000);
