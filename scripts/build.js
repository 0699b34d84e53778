// Usage: node scripts/build.js [outdir]
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { transformFile } from '@swc/core';
import { build } from 'esbuild';
import { buildEditor } from './build-editor.js';
import { buildNodeKit, nodeKitEntries } from './build-node-kit.js';
import { buildSandbox } from './build-sandbox.js';
import { BUNDLED, bundlingOptions, dropUnused, licencesOf } from './bundled-packages.js';
import { jsc } from './swc-options.js';

const root = resolve(import.meta.dirname, '..');
const outdir = resolve(process.argv[2] ?? join(root, 'dist'));
const { version } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));

const workspace = {
  name: 'workspace',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, importer }) =>
      BUNDLED.test(path) || relative(root, importer).startsWith('node_modules') ? undefined : { path, external: true },
    );
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await transformFile(path, { jsc, sourceMaps: 'inline' })).code,
    }));
  },
};

/** Libraries rely on the names of their classes. Naming every closure as it is made would cost 3% under load. */
async function nameOnlyClasses(outputs) {
  const helper = 'var __name = (target, value) => ';
  for (const path of outputs.filter((name) => name.endsWith('.js')).map((name) => resolve(root, name))) {
    const text = await readFile(path, 'utf8');
    if (text.includes(helper)) await writeFile(path, text.replace(helper, `${helper}!target.prototype ? target : `));
  }
}

/** Chunks lie beside `main.js`, so `import.meta.dirname` is the same folder in all of them. */
async function buildMain() {
  const { metafile } = await build({
    ...bundlingOptions,
    absWorkingDir: root,
    entryPoints: { main: './apps/cli/src/main.ts', ...nodeKitEntries },
    outdir,
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    keepNames: true,
    sourcemap: true,
    metafile: true,
    define: { MILLRACE_VERSION: JSON.stringify(version) },
    plugins: [workspace],
  });
  await nameOnlyClasses(Object.keys(metafile.outputs));
  await writeFile(join(outdir, 'LICENSES.txt'), await licencesOf(root, Object.keys(metafile.inputs)));
  const written = new Set(Object.keys(metafile.outputs).map((path) => resolve(root, path)));
  const chunks = (await readdir(outdir)).filter((name) => /-[A-Z0-9]{8}\.js(\.map)?$/.test(name));
  for (const name of chunks) if (!written.has(join(outdir, name))) await rm(join(outdir, name));
}

/** Apart from the rest, so that the thread loads only what the driver needs. */
function buildSqliteThread() {
  return build({
    absWorkingDir: root,
    entryPoints: { 'sqlite-thread': './libs/storage/src/sqlite/thread.ts' },
    outdir,
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['msgpackr'],
    plugins: [dropUnused],
  });
}

async function copyExample() {
  await rm(join(outdir, 'example'), { recursive: true, force: true });
  await cp(join(root, 'examples/clinic'), join(outdir, 'example'), { recursive: true });
}

await Promise.all([
  buildMain(),
  buildSqliteThread(),
  buildEditor(join(outdir, 'editor')),
  buildSandbox(join(outdir, 'sandbox')),
  // A build for a run of tests goes without the types, which take a second.
  buildNodeKit(join(outdir, 'node-kit'), version, !relative(root, outdir).startsWith('.cache')),
  copyExample(),
]);
