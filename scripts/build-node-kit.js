// Makes the package that node packages develop against. Its code is the server's own, in the chunks beside it.
import { execFile } from 'node:child_process';
import { cp, glob, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { promisify } from 'node:util';

const root = resolve(import.meta.dirname, '..');
const SOURCES = { index: 'libs/node-kit/src/index', testing: 'apps/cli/src/node/harness' };

export const nodeKitEntries = Object.fromEntries(
  Object.entries(SOURCES).map(([name, source]) => [`node-kit/${name}`, `./${source}.ts`]),
);

/** The libraries' names do not resolve outside this checkout, so the declarations refer to each other by path. */
async function emitTypes(folder) {
  const flags = [
    '--ignoreConfig',
    '--noCheck',
    '--declaration',
    '--emitDeclarationOnly',
    '--allowImportingTsExtensions',
    '--experimentalDecorators',
  ];
  const settings = [
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'esnext',
    '--types',
    'node',
    '--rootDir',
    '.',
    '--outDir',
    folder,
  ];
  const files = [...Object.values(SOURCES), 'libs/workflow/src/index', 'libs/expressions/src/index'].map(
    (source) => `${source}.ts`,
  );
  await rm(folder, { recursive: true, force: true });
  await promisify(execFile)(process.execPath, ['node_modules/typescript7/bin/tsc', ...flags, ...settings, ...files], {
    cwd: root,
  });
  for await (const file of glob(join(folder, '**/*.d.ts'))) {
    const pathTo = (_, library, part = 'index') =>
      `./${relative(dirname(file), join(folder, 'libs', library, 'src', part))}.ts`;
    await writeFile(
      file,
      (await readFile(file, 'utf8')).replace(/(?<=['"])@millrace\/([\w-]+)(?:\/(\w+))?(?=['"])/g, pathTo),
    );
  }
}

export async function buildNodeKit(folder, version, withTypes) {
  const entry = (name) => ({ types: `./types/${SOURCES[name]}.d.ts`, default: `./${name}.js` });
  const manifest = {
    name: '@millrace/node-kit',
    version,
    type: 'module',
    exports: { '.': entry('index'), './testing': entry('testing') },
  };
  await mkdir(folder, { recursive: true });
  await Promise.all([
    writeFile(join(folder, 'package.json'), JSON.stringify(manifest, null, 2)),
    cp(join(root, 'libs/node-kit/template'), join(folder, 'template'), { recursive: true }),
    withTypes && emitTypes(join(folder, 'types')),
  ]);
}
