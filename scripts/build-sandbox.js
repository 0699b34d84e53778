import { cp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { dropUnused } from './bundled-packages.js';

const root = resolve(import.meta.dirname, '..');
const sources = join(root, 'libs/sandbox/src');
const addon = join(root, 'node_modules/isolated-vm');

const shared = { absWorkingDir: root, bundle: true, target: 'node26', plugins: [dropUnused] };

/** Each is a script whose value is its `connect` function, and which leaves no global behind. */
function buildGuests(outdir) {
  return build({
    ...shared,
    entryPoints: ['expressions', 'code'].map((name) => ({ in: join(sources, 'guest', name, 'main.ts'), out: name })),
    outdir,
    platform: 'browser',
    format: 'iife',
    globalName: 'guest',
    banner: { js: '(() => { "use strict";' },
    footer: { js: 'return guest.connect; })()' },
  });
}

function buildChild(outdir) {
  return build({
    ...shared,
    entryPoints: { child: join(sources, 'child/main.ts'), python: join(sources, 'python/thread.ts') },
    outdir,
    outExtension: { '.js': '.mjs' },
    platform: 'node',
    format: 'esm',
    alias: { 'isolated-vm': './isolated-vm/index.cjs' },
    external: ['./isolated-vm/index.cjs', '@pydantic/monty'],
  });
}

/** As a dependency, it would be compiled on every Node version that it has no prebuild for. */
async function copyAddon(outdir) {
  const target = join(outdir, 'isolated-vm');
  const entryPoints = [join(addon, 'isolated-vm.js')];
  await build({ entryPoints, outfile: join(target, 'index.cjs'), bundle: true, platform: 'node' });
  for (const name of ['prebuilds', 'LICENSE']) await cp(join(addon, name), join(target, name), { recursive: true });
}

export async function buildSandbox(outdir) {
  await Promise.all([buildGuests(outdir), buildChild(outdir), copyAddon(outdir)]);
}
