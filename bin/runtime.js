// Runs on Node 20 and before any install, so it imports only Node's own modules.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { constants, homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

/** Node 24 and 26, which isolated-vm has binaries for. */
export const isSuitable = ['137', '147'].includes(process.versions.modules);

export function exitWith(message) {
  console.error(`millrace: ${message}`);
  process.exit(1);
}

function fetchNode(home) {
  const conda = ['micromamba', 'mamba', 'conda'].find((tool) => !spawnSync(tool, ['--version']).error);
  if (!conda) exitWith(`Node.js 24 is needed, and this is ${process.version}. Install it, or micromamba to fetch it`);
  console.error(`Fetching Node.js 24 into ${home}`);
  mkdirSync(dirname(home), { recursive: true });
  const draft = mkdtempSync(`${home}-`);
  const prefix = join(draft, 'root');
  const create = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'nodejs=24'];
  const fetched = spawnSync(conda, create, { stdio: ['ignore', 2, 2] }).status === 0;
  // Another start may have fetched it meanwhile.
  if (fetched && !existsSync(home)) symlinkSync(prefix, home);
  else rmSync(draft, { recursive: true, force: true });
}

function suitableNode() {
  if (isSuitable) return process.execPath;
  const home = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'millrace', 'node');
  const node = join(home, 'bin', 'node');
  if (!existsSync(node)) fetchNode(home);
  return existsSync(node) ? node : exitWith('Cannot fetch Node.js 24 from conda-forge. Install it');
}

/** Hands this process over to a suitable Node. Before Node 22 it can only stay, and pass signals on. */
export function becomeNode(args) {
  const node = suitableNode();
  const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  if (process.execve) process.execve(node, [node, ...args], env);
  const child = spawn(node, args, { env, stdio: 'inherit' });
  // No signal can pass on a SIGKILL. This shell sees its pipe close, and does.
  const watchdog = spawn('/bin/sh', ['-c', 'read _; kill -KILL "$0"', String(child.pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('exit', () => watchdog.kill('SIGKILL'));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
