// Usage: node test/simulation/run.mjs [--from SEED] [--seeds COUNT] [--trace] [--keep-going] [--without RULE]
import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { transform } from '@swc/core';
import { build } from 'esbuild';
import { jsc } from '../../scripts/swc-options.js';
import { RULES } from './rules.js';

const { without } = parseArgs({ options: { without: { type: 'string' } }, strict: false }).values;
if (without && !Object.hasOwn(RULES, without)) throw new Error(`--without takes ${Object.keys(RULES).join(', ')}`);

async function sourceOf(path) {
  const source = await readFile(path, 'utf8');
  const [file, text, replacement] = RULES[without] ?? [];
  if (!file || !path.endsWith(join(file))) return source;
  if (!source.includes(text)) throw new Error(`${file} no longer has "${text}". Update rules.js`);
  return source.replace(text, replacement);
}

const workspace = {
  name: 'workspace',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path }) =>
      path.startsWith('@millrace/') ? undefined : { path, external: true },
    );
    // Only the services have decorators, which esbuild cannot compile for Nest.
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const contents = await sourceOf(path);
      return contents.includes('@nestjs/')
        ? { contents: (await transform(contents, { jsc })).code }
        : { contents, loader: 'ts' };
    });
  },
};

const cache = join(import.meta.dirname, '../../.cache');
await mkdir(cache, { recursive: true });
const outdir = await mkdtemp(join(cache, 'simulation-'));
try {
  const entryPoints = [join(import.meta.dirname, 'main.ts')];
  await build({
    entryPoints,
    outdir,
    bundle: true,
    platform: 'node',
    format: 'esm',

    plugins: [workspace],
  });
  await import(pathToFileURL(join(outdir, 'main.js')).href);
} finally {
  await rm(outdir, { recursive: true });
}
