// Times `millrace lint` on 1,000 workflows of 30 nodes. Usage: node test/bench/lint.mjs [build folder]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const [WORKFLOWS, NODES, ROUNDS] = [1000, 30, 3];
const main = join(process.argv[2] ?? 'dist', 'main.js');

// Every expression and script differs from all others, so no cache helps.
/** @type {((field: string) => [string, number, object])[]} */
const KINDS = [
  (field) => [
    'set',
    3.4,
    { assignments: { assignments: [{ name: field, value: `={{ $json.body.${field}.trim() }}`, type: 'string' }] } },
  ],
  (field) => [
    'if',
    2.2,
    {
      conditions: {
        conditions: [
          { leftValue: `={{ $json.${field} }}`, rightValue: 'a', operator: { type: 'string', operation: 'equals' } },
        ],
      },
    },
  ],
  (field) => [
    'httpRequest',
    4.2,
    {
      method: 'POST',
      url: `=https://example.com/{{ $('N1').item.json.${field} }}`,
      sendBody: true,
      specifyBody: 'json',
      jsonBody: `={"a": {{ $json.${field} }} }`,
    },
  ],
  (field) => [
    'code',
    2,
    {
      jsCode: `const rows = $input.all().map((item) => item.json);\nreturn rows.filter((row) => row.${field}).map((json) => ({ json }));`,
    },
  ],
  (field) => ['slack', 2.2, { select: 'channel', channelId: 'C1', text: `=New: {{ $json.${field} }}` }],
];

function workflow(number) {
  const nodes = Array.from({ length: NODES }, (_, at) => {
    const [type, typeVersion, parameters] =
      at === 0 ? ['webhook', 2.1, { path: `p${number}` }] : KINDS[(at - 1) % KINDS.length](`f${number}_${at}`);
    return { name: `N${at}`, type: `n8n-nodes-base.${type}`, typeVersion, position: [at * 200, 0], parameters };
  });
  const connections = nodes
    .slice(1)
    .map(({ name }, at) => [`N${at}`, { main: [[{ node: name, type: 'main', index: 0 }]] }]);
  return {
    name: `Workflow ${number}`,
    nodes,
    connections: Object.fromEntries(connections),
    settings: { executionOrder: 'v1' },
  };
}

const folder = mkdtempSync(join(tmpdir(), 'millrace-lint-'));
for (let number = 0; number < WORKFLOWS; number++)
  writeFileSync(join(folder, `${number}.json`), JSON.stringify(workflow(number), null, 2));
for (let round = 0; round < ROUNDS; round++) {
  const began = performance.now();
  const { stdout } = spawnSync(process.execPath, [main, 'lint', '--json', folder], { maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - began) / 1000;
  console.log(`${JSON.parse(stdout).length} workflows of ${NODES} nodes in ${seconds.toFixed(2)} s`);
}
rmSync(folder, { recursive: true });
