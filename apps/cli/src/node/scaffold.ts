import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { NODE_KIT_DIRECTORY } from '../installation.ts';

const TEMPLATE = join(NODE_KIT_DIRECTORY, 'template');

function manifestOf(name: string): object {
  return {
    name,
    version: '0.1.0',
    type: 'module',
    files: ['index.js'],
    millrace: { nodes: 'index.js' },
    scripts: { test: 'node --test' },
    // For tests and types. A server hands a package its own kit.
    devDependencies: { '@millrace/node-kit': `file:${NODE_KIT_DIRECTORY}` },
  };
}

/** The folder's name becomes the package's. */
export async function scaffold(folder: string): Promise<number> {
  const name = basename(resolve(folder));
  if (!/^[a-z][a-z\d]*(?:-[a-z\d]+)*$/.test(name))
    throw new Error(`"${name}" cannot name a package. Use small letters, digits and hyphens`);
  await mkdir(folder, { recursive: true });
  if ((await readdir(folder)).length > 0) throw new Error(`${folder} is not empty`);
  const camel = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  for (const file of await readdir(TEMPLATE)) {
    const text = await readFile(join(TEMPLATE, file), 'utf8');
    await writeFile(
      join(folder, file),
      text.replace(/my-nodes|myNodes/g, (found) => (found === 'my-nodes' ? name : camel)),
    );
  }
  await writeFile(join(folder, 'package.json'), `${JSON.stringify(manifestOf(name), null, 2)}\n`);
  await writeFile(join(folder, '.gitignore'), 'node_modules\n');
  console.log(
    `Made ${name}. Next:\n\n  (cd ${folder} && npm install && npm test)\n  millrace node install ${resolve(folder)}`,
  );
  return 0;
}
