import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ROOT } from '../harness/instance.ts';
import { called, chain, node, set } from '../harness/workflows.ts';
import { Folder } from './folder.ts';

const good = chain([called(), set('Set', 'a')]);
const broken = chain([called(), node('Code', 'code', 2, { jsCode: 'return (' })]);

test('the clinic example is clean', async () => {
  using folder = new Folder();
  expect(await folder.millrace(['lint', '--strict', join(ROOT, 'examples/clinic')])).toMatchObject({
    code: 0,
    stdout: '0 errors and 0 warnings in 4 files\n',
  });
});

test('the pitfall scenarios get their mistakes named, and nothing else', async () => {
  const cases = globSync(join(ROOT, 'test/conformance/cases/scenarios/pitfall-*.json')).map((file) => {
    const { workflow, workflows } = JSON.parse(readFileSync(file, 'utf8'));
    return [file.split('pitfall-')[1], workflow ?? workflows.main];
  });
  using folder = new Folder(Object.fromEntries(cases));
  const found = (await folder.json(['lint', '.'])).map(({ file, findings }) => [
    file.replace('.json', ''),
    findings.filter(({ rule }) => rule !== 'public-webhook').map(({ node, rule }) => `${node}: ${rule}`),
  ]);
  expect(Object.fromEntries(found)).toEqual({
    'code-restrictions': [
      'Fetch: code-network',
      'Luxon: missing-module',
      'Axios: code-network',
      'Newline: syntax-error',
    ],
    'data-after-side-effect': ['Chained: replaced-item', 'Was up: replaced-item'],
    'independent-effects': ['SMS: disabled-action'],
    'json-field-must-be-strict': ['Loose: invalid-json'],
    'loop-as-collector': ['Report: loop-last-turn'],
    'one-record-per-source': [],
    'position-after-fan-out': ['By position: position-after-fan-out'],
    'response-field-names': ['C: text-response-body', 'D: text-response-body'],
    'top-level-array': ['First only: first-is-not-all'],
  });
});

test('an export is read as people save it, and a file that is none is one finding', async () => {
  const { nodes, connections } = broken;
  using folder = new Folder({
    'a/b/c/deep.json': broken,
    'bom.json': `\ufeff${JSON.stringify(broken, null, 2).replaceAll('\n', '\r\n')}`,
    'clipboard.json': { nodes, connections, pinData: {}, meta: {} },
    'empty.json': '',
    'list.json': [good, { nodes: 7 }, broken],
    'node_modules/skipped.json': '',
    'notes.md': 'Not read',
    'package.json': { name: 'x' },
    'page.json': { data: [broken], nextCursor: null },
    'stale.json': {
      ...good,
      connections: { ...good.connections, Deleted: { main: [[{ node: 'Set', type: 'main', index: 0 }]] } },
    },
    'torn.json': '{"nodes": [',
    'utf16.json': Buffer.from(`\ufeff${JSON.stringify(broken)}`, 'utf16le'),
  });
  const { code, stdout } = await folder.millrace(['lint', '--json', '.']);
  expect(code).toBe(1);
  expect(
    Object.fromEntries(JSON.parse(stdout).map(({ file, findings }) => [file, findings.map(({ rule }) => rule).join()])),
  ).toEqual({
    'a/b/c/deep.json': 'syntax-error',
    'bom.json': 'syntax-error',
    'clipboard.json': 'syntax-error',
    'empty.json': 'invalid-workflow',
    'list.json': 'invalid-workflow,syntax-error',
    'package.json': 'invalid-workflow',
    'page.json': 'syntax-error',
    'stale.json': '',
    'torn.json': 'invalid-workflow',
    'utf16.json': 'syntax-error',
  });
});

test("SARIF points at the node's line", async () => {
  using folder = new Folder({ 'my flow.json': broken });
  const [{ results, tool }] = JSON.parse((await folder.millrace(['lint', '--sarif', 'my flow.json'])).stdout).runs;
  const { artifactLocation, region } = results[0].locations[0].physicalLocation;
  expect(artifactLocation.uri).toBe('my%20flow.json');
  expect(folder.read('my flow.json').split('\n')[region.startLine - 1]).toContain('"name": "Code"');
  expect(tool.driver.rules.map(({ id }) => id)).toContain(results[0].ruleId);
});

test('a warning fails only a strict lint, and a wrong call is told apart from a finding', async () => {
  using folder = new Folder({ 'open.json': chain([node('Hook', 'webhook', 2.1, { path: 'a' })]) });
  const calls = [['.'], ['--strict', '.'], ['missing.json'], [], ['--nonsense', '.'], ['--help']];
  const ended = await Promise.all(calls.map((args) => folder.millrace(['lint', ...args])));
  expect(ended.map(({ code }) => code)).toEqual([0, 1, 2, 2, 2, 0]);
});
