import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from './program.ts';

const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

/** Debian 13's servers are newer than Debian 12's and run there too. Any other system keeps its own sources. */
async function newerSources(aptGet: string, work: string): Promise<string[]> {
  const query = [
    'indextargets',
    '--no-release-info',
    '--format',
    '$(REPO_URI)',
    'Release: bookworm',
    'Component: main',
  ];
  const mirror = (await run(aptGet, query)).stdout.split('\n').find((uri) => uri.endsWith('/debian/'));
  if (!mirror) return [];
  const list = join(work, 'sources.list');
  await writeFile(list, `deb [signed-by=${KEYRING}] ${mirror} trixie main\n`);
  return [`Dir::Etc::sourcelist=${list}`, 'Dir::Etc::sourceparts=-'];
}

/** Unpacks one package into a folder. It needs no root, and leaves the system's own package lists alone. */
export async function unpackDebianPackage(aptGet: string, name: string, folder: string): Promise<void> {
  const work = `${folder}-apt`;
  await mkdir(join(work, 'lists', 'partial'), { recursive: true });
  const options = [
    `Dir::State::lists=${join(work, 'lists')}`,
    `Dir::Cache=${work}`,
    'Dir::State::status=/dev/null',
    'Acquire::Languages=none',
    ...(await newerSources(aptGet, work)),
  ].flatMap((option) => ['-o', option]);
  await run(aptGet, [...options, '-qq', 'update']);
  await run(aptGet, [...options, '-qq', 'download', name], { cwd: work });
  const archives = (await readdir(work)).filter((file) => file.endsWith('.deb'));
  await run('dpkg-deb', ['--extract', ...archives, folder], { cwd: work });
  await rm(work, { recursive: true });
}

/** The same for the system's own build of a package, with what it depends on and the system lacks. */
export async function unpackWithDependencies(aptGet: string, name: string, folder: string): Promise<void> {
  const work = `${folder}-apt`;
  for (const each of ['lists', 'archives']) await mkdir(join(work, each, 'partial'), { recursive: true });
  const options = [`Dir::State::lists=${join(work, 'lists')}`, `Dir::Cache=${work}`, 'Debug::NoLocking=1'].flatMap(
    (option) => ['-o', option],
  );
  await run(aptGet, [...options, '-qq', 'update']);
  await run(aptGet, [...options, '-qq', 'install', '--download-only', '--no-install-recommends', name]);
  for (const file of await readdir(join(work, 'archives'))) {
    if (file.endsWith('.deb')) await run('dpkg-deb', ['--extract', join(work, 'archives', file), folder]);
  }
  await rm(work, { recursive: true });
}
