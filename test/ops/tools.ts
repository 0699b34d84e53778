import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Child, fromCondaForge, type Program, provideProgram, run, unpackDebianPackage } from '@millrace/servers';
import { eventually } from '../harness/client.ts';
import { ROOT } from '../harness/instance.ts';

export const CHART = join(ROOT, 'helm/millrace');

const conda = (name: string, spec: string): Program => ({
  name,
  executable: `bin/${name}`,
  ...fromCondaForge(spec),
  advice: `Install ${name} or micromamba`,
});

const debian = (name: string): Program => ({
  name,
  executable: `usr/bin/${name}`,
  tools: ['apt-get'],
  install: (aptGet, folder) => unpackDebianPackage(aptGet, name, folder),
  advice: `Install ${name}`,
});

export const HELM = conda('helm', 'kubernetes-helm');
export const ETCD = conda('etcd', 'etcd');
export const API_SERVER = conda('kube-apiserver', 'kubernetes-server');
export const COMPOSE = conda('docker-compose', 'docker-compose');
export const PROMETHEUS = debian('prometheus');
export const PROMTOOL = debian('promtool');

export async function use(program: Program, args: string[], { input = '', env = {} } = {}) {
  const running = run(await provideProgram(program), args, { env: { ...process.env, ...env } });
  running.child.stdin!.end(input || undefined);
  return running;
}

export async function scratchFolder(held: AsyncDisposableStack): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'millrace-ops-'));
  held.defer(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a server in a folder until `held` is disposed of, and resolves when `isReady` says so. */
export async function serve(
  held: AsyncDisposableStack,
  folder: string,
  program: Program,
  args: string[],
  isReady: () => Promise<unknown>,
) {
  const executable = await provideProgram(program);
  const logFile = join(folder, `${program.name}.log`);
  const log = openSync(logFile, 'a');
  const child = new Child(spawn(executable, args, { cwd: folder, stdio: ['ignore', log, log] }));
  closeSync(log);
  held.defer(() => child.kill());
  await eventually(async () => {
    if (!child.running) throw new Error(`${program.name} ended\n${await readFile(logFile, 'utf8')}`);
    return isReady().catch(() => false);
  });
}
