// These take the last commit, so work that is not committed is not tested.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { expectExampleToRun } from '../examples/clinic-events.ts';
import { runCheck } from '../harness/check.ts';
import { ROOT, startMillrace } from '../harness/instance.ts';

jest.setTimeout(900_000);

/** The user's own: without what npm added. */
function usersEnvironment() {
  const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const PATH = folders.join(delimiter);
  const added = /^(npm_(?!config_registry)|NODE$|NODE_ENV$|INIT_CWD$)/;
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !added.test(name))), PATH };
}

const environment = usersEnvironment();
const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env: environment });

let home;
beforeEach(async () => void (home = await mkdtemp(join(tmpdir(), 'millrace-packaging-'))));
afterEach(() => rm(home, { recursive: true, force: true }), 300_000);

async function freshClone() {
  await run(home, 'git', 'clone', '--quiet', ROOT, 'clone');
  return join(home, 'clone');
}

/** The Code node shows that the sandbox and its native addon came along. */
async function expectToWork(args, launch) {
  await using millrace = await startMillrace(args, {}, { ...launch, environment });
  await expectExampleToRun(millrace);
  await runCheck('conformance/run.mjs', millrace.api, [join(ROOT, 'test/conformance/cases/code')]);
  expect(await millrace.stop()).toBe('exit code 0');
}

test('in a fresh clone, the npm scripts install and build what they need', async () => {
  const clone = await freshClone();
  await expectToWork(['start'], { command: ['npm'], cwd: clone });
  await expectToWork(['run', 'cluster'], { command: ['npm'], cwd: clone });
  expect((await run(clone, 'git', 'status', '--porcelain')).stdout).toBe('');
});

test("the command's own output is all that goes to stdout, on a first run too", async () => {
  const clone = await freshClone();
  const { version } = JSON.parse(readFileSync(join(clone, 'package.json'), 'utf8'));
  expect((await run(clone, 'npm', 'run', '-s', 'millrace', '--', '--version')).stdout).toBe(`${version}\n`);
});

test('the tarball of npm pack works when installed, without the checkout', async () => {
  const clone = await freshClone();
  await run(clone, 'npm', 'pack', '--pack-destination', home);
  await rm(clone, { recursive: true });
  const tarball = (await readdir(home)).find((name) => name.endsWith('.tgz'));
  await run(home, 'npm', 'install', '--global', '--prefix', join(home, 'prefix'), `./${tarball}`);
  const command = [join(home, 'prefix/bin/millrace')];
  await expectToWork(['start'], { command });

  await using killed = await startMillrace(['start'], {}, { command, environment });
  await killed.child.kill();
  await killed.ended();
  await expect(fetch(`${killed.url}/healthz`)).rejects.toThrow('fetch failed');
});

test('an install from a git URL works', async () => {
  const project = join(home, 'project');
  await mkdir(project);
  await writeFile(join(project, 'package.json'), '{}');
  await run(project, 'npm', 'install', `git+${pathToFileURL(ROOT).href}`);
  await expectToWork(['start'], { command: [join(project, 'node_modules/.bin/millrace')] });
});
