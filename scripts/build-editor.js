import { rm, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { dropUnused, licencesOf } from './bundled-packages.js';

const root = resolve(import.meta.dirname, '..');
const ENTRY = 'apps/editor/src/main.tsx';

/** The format's schemas are heavy. This keeps them out of every chunk that does not use one. */
const withoutSchemas = {
  name: 'without-schemas',
  setup(bundler) {
    const path = join(root, 'libs/workflow/src/index.ts');
    bundler.onResolve({ filter: /^@millrace\/workflow$/ }, () => ({ path, sideEffects: false }));
  },
};

/** The gateway puts a fresh value in place of `%NONCE%` for each request. */
const page = ({ script, style, icon, imports }) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Millrace</title>
<link rel="icon" href="${icon}">
<link rel="stylesheet" href="${style}">
<script type="module" nonce="%NONCE%" src="${script}"></script>
${imports.map((url) => `<link rel="modulepreload" nonce="%NONCE%" href="${url}">`).join('\n')}
<body><div id="root"></div><noscript>The editor needs JavaScript.</noscript></body>
</html>
`;

export async function buildEditor(outdir) {
  await rm(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [ENTRY],
    outdir: join(outdir, 'assets'),
    publicPath: '/assets',
    entryNames: '[name]-[hash]',
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2024',
    jsx: 'automatic',
    loader: { '.woff2': 'file', '.svg': 'file' },
    legalComments: 'none',
    metafile: true,
    plugins: [dropUnused, withoutSchemas],
  });
  const outputs = Object.entries(metafile.outputs);
  const [script, { cssBundle, imports }] = outputs.find(([, { entryPoint }]) => entryPoint === ENTRY);
  const url = (path) => `/assets/${basename(path)}`;
  const html = page({
    script: url(script),
    style: url(cssBundle),
    icon: url(outputs.find(([path]) => path.endsWith('.svg'))[0]),
    imports: imports.filter(({ kind }) => kind === 'import-statement').map(({ path }) => url(path)),
  });
  await writeFile(join(outdir, 'index.html'), html);
  await writeFile(join(outdir, 'LICENSES.txt'), await licencesOf(root, Object.keys(metafile.inputs)));
}
