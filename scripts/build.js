// Usage: node scripts/build.js [outdir]
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { transformFile } from '@swc/core';
import { build } from 'esbuild';
import { buildEditor } from './build-editor.js';
import { buildSandbox } from './build-sandbox.js';
import { BUNDLED, bundlingOptions, licencesOf } from './bundled-packages.js';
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

/** Chunks lie beside `main.js`, so `import.meta.dirname` is the same folder in all of them. */
async function buildMain() {
  const { metafile } = await build({
    ...bundlingOptions,
    absWorkingDir: root,
    entryPoints: ['./apps/cli/src/main.ts'],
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
  await writeFile(join(outdir, 'LICENSES.txt'), await licencesOf(root, Object.keys(metafile.inputs)));
  const written = new Set(Object.keys(metafile.outputs).map((path) => resolve(root, path)));
  const chunks = (await readdir(outdir)).filter((name) => /-[A-Z0-9]{8}\.js(\.map)?$/.test(name));
  for (const name of chunks) if (!written.has(join(outdir, name))) await rm(join(outdir, name));
}

async function copyExample() {
  await rm(join(outdir, 'example'), { recursive: true, force: true });
  await cp(join(root, 'examples/clinic'), join(outdir, 'example'), { recursive: true });
}

await Promise.all([
  buildMain(),
  buildEditor(join(outdir, 'editor')),
  buildSandbox(join(outdir, 'sandbox')),
  copyExample(),
]);
