import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { readSettings } from '@millrace/config';
import { builtInNodes } from '@millrace/nodes';
import { installedPackages, loadPackage, nameIn, type NodePackage, packagesFolder } from './packages.ts';

/** A folder is copied, not linked. No package's install script runs. */
const NPM_INSTALL = [
  'install',
  '--install-links',
  '--ignore-scripts',
  '--omit=dev',
  '--legacy-peer-deps',
  '--no-audit',
  '--no-fund',
  '--global=false',
];
const RESTART = 'Restart Millrace for this to take effect.';

function homeOf(folder: string, name: string): string {
  if (!/^(?:@[\w-][\w.-]*\/)?[\w-][\w.-]*$/.test(name)) throw new Error(`"${name}" is not the name of a package`);
  return join(folder, name.replace('/', '+'));
}

function summaryOf({ name, version, nodes, problem }: NodePackage): string {
  return problem
    ? `${name} is broken: ${problem}`
    : `${name}@${version}: ${nodes.map(({ description }) => description.displayName).join(', ')}`;
}

/** npm would take a bare folder for a name in its registry, and read a relative path from the draft. */
function specOf(source: string): string {
  if (existsSync(source.endsWith('.tgz') ? source : join(source, 'package.json'))) return resolve(source);
  if (/^[./]/.test(source)) throw new Error(`${source} is neither a folder with a package.json nor a .tgz file`);
  return source;
}

async function fetchInto(draft: string, source: string): Promise<void> {
  await writeFile(join(draft, 'package.json'), '{"private": true}\n');
  await promisify(execFile)('npm', [...NPM_INSTALL, '--prefix', draft, '--', specOf(source)]).catch(
    (error: Error & { stderr?: string }) => {
      const lines = (error.stderr ?? '')
        .split('\n')
        .filter((line) => line.startsWith('npm error') && !/complete log|^npm error\s*$/.test(line));
      throw new Error(`Cannot install ${source}:\n${lines.slice(0, 6).join('\n') || error.message}`);
    },
  );
}

/** A package takes its place, and that of its older version, only once it has loaded. */
export async function install(sources: string[]): Promise<number> {
  const settings = readSettings(process.env);
  const folder = packagesFolder(settings);
  await mkdir(folder, { recursive: true });
  for (const source of sources) {
    const draft = await mkdtemp(join(folder, '.draft-'));
    try {
      await fetchInto(draft, source);
      const name = await nameIn(draft);
      const others = (await installedPackages(settings)).flatMap((each) => (each.name === name ? [] : each.nodes));
      const loaded = await loadPackage(draft, name, [...builtInNodes, ...others]);
      if (loaded.problem) throw new Error(`${name} was not installed: ${loaded.problem}`);
      await chmod(draft, 0o755);
      await rm(homeOf(folder, name), { recursive: true, force: true });
      await rename(draft, homeOf(folder, name));
      console.log(`Installed ${summaryOf(loaded)}`);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }
  console.log(RESTART);
  return 0;
}

export async function list(): Promise<number> {
  const settings = readSettings(process.env);
  const packages = await installedPackages(settings);
  console.log(packages.map(summaryOf).join('\n') || `No node packages are installed in ${packagesFolder(settings)}`);
  return packages.some(({ problem }) => problem) ? 1 : 0;
}

export async function remove(name: string): Promise<number> {
  const home = homeOf(packagesFolder(readSettings(process.env)), name);
  if (!existsSync(home)) throw new Error(`${name} is not installed`);
  await rm(home, { recursive: true });
  console.log(`Removed ${name}. ${RESTART}`);
  return 0;
}
