// The servers that the nodes for data stores are tested against. Each takes `PASSWORD`.

import { once } from 'node:events';
import { chown, realpath, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { condaProgram } from './conda.ts';
import { isRoot, provideProgram, run } from './program.ts';
import { LOOPBACK, type ServerKind, untilGreeted } from './server.ts';

export const PASSWORD = 'correct-horse';
export const NOBODY = 65_534;

const postgres = { ...condaProgram('postgres', 'postgres', 'postgresql'), dropsRoot: true };

async function postgresTool(name: string): Promise<string> {
  return join(dirname(await realpath(await provideProgram(postgres))), name);
}

/** With the user and the database `postgres`. */
export const POSTGRES: ServerKind = {
  program: postgres,
  async prepare({ folder }) {
    const options = { cwd: folder, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
    if (isRoot) await chown(folder, NOBODY, NOBODY);
    await writeFile(join(folder, 'password'), PASSWORD);
    const login = ['--auth=scram-sha-256', '--username=postgres', '--pwfile=password'];
    await run(await postgresTool('initdb'), [...login, '--no-sync', '--encoding=UTF8', '--locale=C', 'data'], options);
    return options;
  },
  arguments: ({ host, port }) => ['-D', 'data', '-h', host, '-p', String(port), '-k', ''],
  url: (port) => `postgres://postgres:${PASSWORD}@${LOOPBACK}:${port}/postgres`,
  async probe(port) {
    await run(await postgresTool('pg_isready'), ['-h', LOOPBACK, '-p', String(port)]);
  },
};

const mysqlFolder = (folder: string): string[] => [
  '--no-defaults',
  `--datadir=${folder}/data`,
  ...(isRoot ? ['--user=root'] : []),
];

/** With the user `tester` and the database `test`. */
export const MYSQL: ServerKind = {
  program: condaProgram('mysql', 'mysqld', 'mysql-server'),
  async prepare({ folder }, executable) {
    await run(executable, [...mysqlFolder(folder), '--initialize-insecure']);
    const setup = [
      'CREATE DATABASE IF NOT EXISTS test',
      `CREATE USER IF NOT EXISTS tester IDENTIFIED BY '${PASSWORD}'`,
      'GRANT ALL ON *.* TO tester',
    ];
    await writeFile(join(folder, 'setup.sql'), setup.map((line) => `${line};\n`).join(''));
  },
  arguments: ({ host, port, folder }) => [
    ...mysqlFolder(folder),
    `--bind-address=${host}`,
    `--port=${port}`,
    `--socket=${folder}/socket`,
    `--init-file=${folder}/setup.sql`,
    '--mysqlx=OFF',
  ],
  url: (port) => `mysql://tester:${PASSWORD}@${LOOPBACK}:${port}/test`,
  probe: untilGreeted,
};

export const REDIS: ServerKind = {
  program: condaProgram('redis', 'redis-server', 'redis-server'),
  arguments: ({ host, port, folder }) => [
    '--bind',
    host,
    '--port',
    String(port),
    '--dir',
    folder,
    '--requirepass',
    PASSWORD,
  ],
  url: (port) => `redis://:${PASSWORD}@${LOOPBACK}:${port}`,
  async probe(port) {
    const socket = connect(port, LOOPBACK);
    await once(socket, 'connect').finally(() => socket.destroy());
  },
};
