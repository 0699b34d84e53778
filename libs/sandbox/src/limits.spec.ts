import { execFileSync } from 'node:child_process';
import { afterAll, describe, expect, jest, test } from '@jest/globals';
import { compileTemplate, evaluateTemplates } from '@millrace/expressions';
import { NodeError, Outage } from '@millrace/workflow';
import { buildForTests, jsonOf, scopeOf } from './testing.ts';

const built = await buildForTests();
afterAll(() => built.remove());
jest.setTimeout(60_000);

const CALL = 'return helpers.httpRequest({ url: "http://127.0.0.1" })';
const REPLY = { status: 200, statusMessage: 'OK', headers: {}, body: Buffer.from('{"ok":true}') };

/** A script that stays in the sandbox from `started` until `release`. */
function held(sandbox, given) {
  const [started, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const http = () => (started.resolve(), released.promise);
  return {
    result: jsonOf(sandbox, CALL, { http, ...given }),
    started: started.promise,
    release: () => released.resolve(REPLY),
  };
}

function childPids() {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args=']).toString().trim().split('\n');
  const fields = lines.filter((line) => line.includes('child.mjs')).map((line) => line.trim().split(/\s+/).map(Number));
  return fields.filter(([, parent]) => parent === process.pid).map(([pid]) => pid);
}

describe('the time limit', () => {
  const sandbox = built.open({ codeTimeoutMs: 500, expressionTimeoutMs: 500 });

  test.each([
    'for (;;);',
    'for (;;) await 0;',
    '/(a+)+$/.test("a".repeat(60) + "!")',
    'await new Promise(() => setInterval(() => {}, 1))',
  ])('stops %s', async (source) => {
    await expect(jsonOf(sandbox, source)).rejects.toThrow('more than 0.5 s');
  });

  test('stops an expression, and names its parameter', async () => {
    const templates = [{ template: compileTemplate('{{ (() => { for (;;); })() }}', 'text'), parameter: 'url' }];
    const [[error]] = await evaluateTemplates(templates, scopeOf([{}]), [0], sandbox);
    expect(error).toBeInstanceOf(NodeError);
    expect([error.message, error.details.parameter]).toEqual([expect.stringContaining('time limit'), 'url']);
  });
});

test.each([
  'const all = []; for (;;) all.push(new Array(1e4).fill(1));',
  'const map = new Map(); for (let i = 0; ; i++) map.set(i, { i });',
  'new Array(5e7).fill(1); return []',
  'new Uint8Array(3e8); return []',
  '(function again() { again(); })()',
])('%s fails, and a script beside it does not', async (source) => {
  const sandbox = built.open({ memoryMb: 32 });
  const bystander = held(sandbox);
  await bystander.started;
  await expect(jsonOf(sandbox, source)).rejects.toBeInstanceOf(NodeError);
  bystander.release();
  expect(await bystander.result).toEqual([{ ok: true }]);
  await sandbox.close();
});

test('an endless script holds up no other, even of its own workflow, and stops with its execution', async () => {
  const sandbox = built.open();
  const stop = new AbortController();
  const endless = jsonOf(sandbox, 'for (;;);', { signal: stop.signal });
  expect(await jsonOf(sandbox, 'return { a: 1 }')).toEqual([{ a: 1 }]);
  stop.abort(new Error('Stopped'));
  await expect(endless).rejects.toThrow('Stopped');
});

test('the child starts with the first task, and a task that loses it runs again', async () => {
  const others = childPids();
  const own = () => childPids().filter((pid) => !others.includes(pid));
  const onRestart = jest.fn();
  const sandbox = built.open({ onRestart });
  expect(own()).toEqual([]);

  const restarted = new Promise((resolve) => onRestart.mockImplementation(resolve));
  const script = held(sandbox);
  await script.started;
  process.kill(own()[0], 'SIGKILL');
  await restarted;
  script.release();
  expect(await script.result).toEqual([{ ok: true }]);
  expect(await jsonOf(sandbox, 'return { a: 1 }')).toEqual([{ a: 1 }]);
  expect(onRestart).toHaveBeenCalledTimes(1);
});

test('closing is an outage for the tasks in hand, and no failure of theirs', async () => {
  const sandbox = built.open();
  const script = held(sandbox);
  await script.started;
  await Promise.all([expect(script.result).rejects.toBeInstanceOf(Outage), sandbox.close()]);
});

describe('state', () => {
  const sandbox = built.open();

  test('never passes to another workflow', async () => {
    await jsonOf(sandbox, 'Reflect.set(Math, "secret", 1); return []', { scope: scopeOf([], { isolationKey: 'one' }) });
    expect(
      await jsonOf(sandbox, 'return { seen: "secret" in Math }', { scope: scopeOf([], { isolationKey: 'two' }) }),
    ).toEqual([{ seen: false }]);
  });

  test.each([
    ['left = 1', 'typeof left !== "undefined"'],
    ['Map = 1', 'Map === 1'],
    ['Array.prototype.left = 1', '"left" in []'],
    [
      'setTimeout(() => { left = 1; })',
      'await new Promise((resolve) => setTimeout(resolve, 2)) || typeof left !== "undefined"',
    ],
  ])('from %s does not reach the next run', async (leave, look) => {
    await jsonOf(sandbox, `${leave}; return []`);
    expect(await jsonOf(sandbox, `return { seen: ${look} }`)).toEqual([{ seen: false }]);
  });
});
