import { afterAll, describe, expect, jest, test } from '@jest/globals';
import { buildForTests, jsonOf, runSource, scopeOf } from './testing.ts';

const built = await buildForTests();
const sandbox = built.open();
afterAll(() => built.remove());

const rows = (count) => scopeOf(Array.from({ length: count }, (_, n) => ({ n })));
const all = (source, given) => jsonOf(sandbox, source, given);

describe('for all items', () => {
  test.each([
    ['return [{ json: { a: 1 } }]', [{ a: 1 }]],
    ['return [{ a: 1 }, { a: 2 }] // plain', [{ a: 1 }, { a: 2 }]],
    ['return { json: { a: 1 }, extra: 2 }', [{ a: 1 }]],
    ['return { index: 1, a: 2n }', [{ index: 1, a: '2' }]],
    ['return null', []],
    ['return { binary: "yes", a: 1 }', [{ binary: 'yes', a: 1 }]],
    ['function inner() { return { has: "request" in this.helpers }; } return inner()', [{ has: true }]],
    [
      'const p = Promise.reject(1); await new Promise(setImmediate); return p.catch((late) => ({ late }))',
      [{ late: 1 }],
    ],
    ['const items = [{ mine: true }]; return items', [{ mine: true }]],
  ])('%s gives %j', async (source, expected) => {
    expect(await all(source)).toEqual(expected);
  });

  test.each([
    ['', 'returned nothing'],
    ['return 5', 'returned a number'],
    ['return () => 1', 'a function'],
    ['return [1]', 'Element 0'],
    ['return { json: [] }', '"json" of a returned item is an array'],
    ['return [{ index: 0, a: 1 }]', 'mixes "index"'],
    ['return [{ json: {}, binary: { a: {} } }]', '"a" has no content'],
    ['const a = {}; a.a = a; return a', 'cannot be written as JSON'],
    ['\n\nnull.a', '[line 3]'],
    ['await new Promise(() => setTimeout(() => { throw new Error("in a timer"); }))', 'in a timer'],
    ['return {;', 'Unexpected token'],
    ['require("fs")', '"fs" cannot be loaded'],
    ['await new Promise(() => {})', 'nothing can settle'],
    ['await helpers["http" + "Request"]({ url: "http://127.0.0.1" })', 'must name'],
  ])('%j fails with "%s"', async (source, message) => {
    await expect(all(source)).rejects.toThrow(message);
  });

  test('a returned input item keeps its link, and the input stays as it was', async () => {
    const scope = rows(2);
    const { outputs } = await runSource(sandbox, 'items[0].json.n = 9; return [items[1], $input.item]', { scope });
    expect(outputs[0]).toEqual([
      { json: { n: 1 }, pairedItem: { item: 1 } },
      { json: { n: 9 }, pairedItem: { item: 0 } },
    ]);
    expect(scope.input()[0].json).toEqual({ n: 0 });
  });

  test('a link cannot name a place in the journal', async () => {
    const source = 'return { json: {}, pairedItem: { item: 0, from: { run: 3, output: 0 } } }';
    expect((await runSource(sandbox, source)).outputs[0][0].pairedItem).toEqual({ item: 0 });
  });
});

describe('for each item', () => {
  const source = 'if ($json.n === 1) throw new Error("odd"); if ($json.n !== 2) return item';

  test('a throw fails its item, and nothing drops it', async () => {
    const { outputs, failures } = await runSource(sandbox, source, { scope: rows(4), mode: 'eachItem' });
    expect(outputs[0].map(({ json }) => json.n)).toEqual([0, 3]);
    expect(failures.map(({ index }) => index)).toEqual([1]);
  });

  test('when told to stop, the items after a failure do not run', async () => {
    const given = { scope: rows(4), mode: 'eachItem', stopAtFailure: true };
    const { failures, logs } = await runSource(sandbox, `console.log($itemIndex); ${source}`, given);
    expect(failures.map(({ index }) => index)).toEqual([1, 2, 3]);
    expect(logs).toEqual(['0', '1']);
  });

  test('an effect reports its progress after 100 items', async () => {
    const { outputs, progress } = await runSource(sandbox, 'return item', {
      scope: rows(150),
      mode: 'eachItem',
      http: jest.fn(),
    });
    expect([outputs[0].length, progress]).toEqual([100, { done: 100 }]);
  });
});

test('timers fire in order, with the microtasks of each before the next', async () => {
  const source = `const seen = [];
    const later = async (ms) => { await new Promise((resolve) => setTimeout(resolve, ms)); seen.push(ms); };
    clearTimeout(setTimeout(() => seen.push('cleared')));
    await Promise.all([later(0), later(0), later(30)]);
    await new Promise((resolve) => { const id = setInterval(() => seen.push('tick') > 4 && resolve(clearInterval(id)), 1); });
    return { seen };`;
  expect(await all(source)).toEqual([{ seen: [0, 0, 30, 'tick', 'tick'] }]);
});

test('the console is kept when the script fails, and is bounded', async () => {
  expect((await runSource(sandbox, 'console.log("a", { b: 1 }, undefined); throw 1')).logs).toEqual([
    'a {"b":1} undefined',
  ]);
  expect((await runSource(sandbox, 'for (let i = 0; i < 1e5; i++) console.log(i); return []')).logs).toHaveLength(1000);
});

test('static data is saved unless the script fails', async () => {
  const scope = rows(1);
  await runSource(sandbox, '$getWorkflowStaticData("global").a = 1; return []', { scope });
  await runSource(sandbox, '$getWorkflowStaticData("global").a = 2; throw 1', { scope });
  expect(scope.staticData('global')).toEqual({ a: 1 });
});

test('a file that is written can be read back', async () => {
  const source = `const file = await this.helpers.prepareBinaryData(Buffer.from("é,b"), "in/two.csv");
    return { name: file.fileName, type: file.mimeType, text: new TextDecoder().decode(await helpers.getBinaryDataBuffer(0, file)) };`;
  expect(await all(source)).toEqual([{ name: 'two.csv', type: 'text/csv', text: 'é,b' }]);
});

describe('the HTTP helpers', () => {
  const answering = (status) =>
    jest.fn(async () => ({ status, statusMessage: '', headers: {}, body: Buffer.from('{"ok":1}') }));

  test('send a query and JSON, and parse the reply', async () => {
    const http = answering(200);
    const source =
      'return helpers.httpRequest({ method: "post", url: "http://127.0.0.1/a?x=1", qs: { q: "a b" }, body: { a: 1 } })';
    expect(await all(source, { http })).toEqual([{ ok: 1 }]);
    const [{ method, url, headers, body }] = http.mock.calls[0];
    expect([method, url, headers, String(body)]).toEqual([
      'POST',
      'http://127.0.0.1/a?x=1&q=a%20b',
      { 'content-type': 'application/json' },
      '{"a":1}',
    ]);
  });

  test('send a form with a file', async () => {
    const http = answering(200);
    const formData = '{ note: "hi", file: { value: Buffer.from("abc"), options: { filename: "a.txt" } } }';
    await all(
      `return helpers.request({ method: "POST", uri: "http://127.0.0.1", json: true, formData: ${formData} })`,
      { http },
    );
    const [{ headers, body }] = http.mock.calls[0];
    const form = await new Response(body, { headers }).formData();
    expect([form.get('note'), form.get('file').name, await form.get('file').text()]).toEqual(['hi', 'a.txt', 'abc']);
  });

  test('throw for a bad status, and for an option that they lack', async () => {
    const call = (more) =>
      all(`return helpers.httpRequest({ url: "http://127.0.0.1", ${more} })`, { http: answering(503) });
    await expect(call('')).rejects.toThrow('status 503');
    await expect(call('agentOptions: {}')).rejects.toThrow('"agentOptions"');
  });
});
