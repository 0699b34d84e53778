import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { exitWith } from '../bin/node-version.js';

const SOURCES = ['{apps,libs}/*/{package.json,src/**/*.*}', 'scripts/*.js', 'examples/**/*.json', 'package*.json'];
const BUILT_FROM = 'dist/.sources';
const LOCK_WAIT_MS = 30 * 60_000;

const textOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);
const packagesIn = (lockFile) => JSON.parse(textOf(lockFile) ?? '{"packages":{}}').packages;

/** Its output goes to stderr: stdout belongs to the command that the user asked for. */
function run(what, command, ...args) {
  if (spawnSync(command, args, { stdio: ['ignore', 2, 2] }).status !== 0) exitWith(`${what} failed`);
}

function install() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const isMissing = ([path, { version, optional }]) =>
    path !== '' && !optional && (!installed[path] || installed[path].version !== version);
  if (!Object.entries(packagesIn('package-lock.json')).some(isMissing)) return;
  console.error('Installing dependencies');
  const npm = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ['npm'];
  const flags = ['--no-save', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  // The last three undo what an outer `npm install` or `npm pack` hands down.
  run('The install', ...npm, 'install', ...flags, '--include=dev', '--global=false', '--dry-run=false');
}

function build() {
  const hash = createHash('sha256');
  for (const file of globSync(SOURCES).sort()) hash.update(file).update(readFileSync(file));
  const sources = hash.digest('hex');
  if (textOf(BUILT_FROM) === sources) return;
  rmSync(BUILT_FROM, { force: true });
  run('The build', process.execPath, 'scripts/build.js');
  writeFileSync(BUILT_FROM, sources);
}

/** Installs and builds what is missing or out of date. Commands that start together take turns at it. */
export function prepareCheckout({ needsBuild }) {
  mkdirSync('.cache', { recursive: true });
  using lock = new DatabaseSync('.cache/checkout.lock', { timeout: LOCK_WAIT_MS });
  lock.exec('BEGIN EXCLUSIVE');
  install();
  if (needsBuild) build();
}
