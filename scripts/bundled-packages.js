import { glob, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';

/**
 * Every service loads these, and finding their thousand files takes a third of a restart. A file of `mongodb/lib` must
 * be the copy that mongoose uses.
 */
export const BUNDLED = /^(@millrace|@nestjs|@nats-io|fastify|mongodb\/lib|mongoose|prom-client|rxjs|zod)(\/|$)/;

/** Nest imports these only for features that are not used here. */
const NEST_OPTIONAL = [
  '@fastify/multipart',
  '@fastify/static',
  '@fastify/view',
  '@grpc/*',
  '@nestjs/platform-express',
  '@nestjs/websockets/*',
  'amqp-connection-manager',
  'amqplib',
  'class-transformer',
  'class-validator',
  'ioredis',
  'kafkajs',
  'mqtt',
];

/** Chunks do not run in the order of their imports, so each loads reflect-metadata, which must come before Nest. */
export const bundlingOptions = {
  external: ['reflect-metadata', ...NEST_OPTIONAL],
  banner: {
    js: `import 'reflect-metadata'; const require = process.getBuiltinModule('module').createRequire(import.meta.url);`,
  },
};

/** The licence of each package that one of these files belongs to. */
export async function licencesOf(root, files) {
  const folders = new Set(files.flatMap((file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  let text = '';
  for (const folder of folders)
    for await (const name of glob('{LICEN,licen,Licen,NOTICE}*', { cwd: join(root, folder) }))
      text += `${folder}\n\n${await readFile(join(root, folder, name), 'utf8')}\n\n`;
  return text;
}

/** Lets the bundler drop the workspace's unused modules, and the packages that only they import. */
export const dropUnused = {
  name: 'drop-unused',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path),
      sideEffects: false,
    }));
  },
};
