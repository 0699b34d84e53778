// Usage: node scripts/run.js TASK [ARGUMENT...]
// Every npm script starts here, in a checkout where nothing may be installed yet.
// They use `exec`, since npm's shell would otherwise take a SIGTERM for itself and leave the server running.
import { exitWith, requireNode } from '../bin/node-version.js';

const JEST = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', 'node_modules/jest/bin/jest.js'];
const FULL_TYPESCRIPT = ['--import', './scripts/typescript.js'];

/** `node` is the command line, with paths from the root, which is where npm runs scripts. */
const TASKS = {
  build: { needsBuild: true },
  millrace: { needsBuild: true, node: ['dist/main.js'] },
  bench: { needsBuild: true, node: ['test/bench/compare.ts'] },
  'bench:editor': { needsBuild: true, node: ['test/bench/editor.ts'] },
  'bench:wide': { needsBuild: true, node: [...FULL_TYPESCRIPT, 'test/bench/wide/main.ts'] },
  jest: { node: JEST },
  lint: { node: ['node_modules/oxlint/bin/oxlint', '--type-aware', '--deny-warnings'] },
  typecheck: { node: ['node_modules/typescript7/bin/tsc', '--build', '--force', '.', 'apps/editor'] },
  prettier: { node: ['node_modules/.bin/prettier', '--log-level=warn'] },
  'docs:settings': { node: ['scripts/document-settings.js'] },
  'docs:nodes': {
    node: [...FULL_TYPESCRIPT, 'scripts/document-nodes.js'],
  },
  'chart:files': { node: ['scripts/generate-chart-files.js'] },
  nx: { node: ['node_modules/.bin/nx'] },
};

const [name, ...args] = process.argv.slice(2);
const task = TASKS[name] ?? exitWith(`Name one of these tasks: ${Object.keys(TASKS).join(', ')}`);

requireNode();
(await import('./checkout.js')).prepareCheckout(task);
if (task.node) process.execve(process.execPath, [process.execPath, ...task.node, ...args]);
