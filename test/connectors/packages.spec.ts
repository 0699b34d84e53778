import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { run } from '@millrace/servers';
import { CLUSTER, type Instance, Instance as Installation } from '../harness/instance.ts';
import { node } from '../harness/workflows.ts';
import { Answer, startFake } from './fakes/server.ts';
import { jsonOf, Rig, sharedServer } from './rig.ts';

let folder: string;
let millrace: Instance;
const rig = new Rig(() => millrace);
const service = sharedServer(() =>
  startFake(({ method, headers, query, body }) => {
    if (headers.authorization !== 'Bearer secret-token') throw new Answer(401, `Unknown: ${headers.authorization}`);
    if (method === 'POST') return { id: '1', ...body };
    return query.has('cursor') ? { data: [{ id: '2' }] } : { data: [{ id: '1' }], next: 'more' };
  }),
);

async function command(...args: string[]): Promise<string> {
  return `${await millrace.run(['node', ...args], { cwd: folder })}\n${millrace.stdout}${millrace.stderr}`;
}

async function writePackage(name: string, code: string): Promise<void> {
  await mkdir(join(folder, name), { recursive: true });
  await writeFile(
    join(folder, name, 'package.json'),
    JSON.stringify({ name, version: '1.0.0', type: 'module', millrace: { nodes: 'index.js' } }),
  );
  await writeFile(join(folder, name, 'index.js'), code);
}

const declaring = (name: string) =>
  `export default [{ description: { name: '${name}', displayName: 'A', description: '', version: [1], properties: [] } }]`;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'millrace-packages-'));
  millrace = await Installation.prepare();
});

afterAll(async () => {
  await millrace[Symbol.asyncDispose]();
  await rm(folder, { recursive: true });
});

test('a new package passes its own tests, and installs from its folder', async () => {
  expect(await command('new', 'acme')).toMatch(/^exit code 0/);
  expect(await command('new', 'acme')).toMatch(/^exit code 2.*not empty/s);
  const options = { cwd: join(folder, 'acme') };
  await run('npm', ['install', '--offline', '--no-audit'], options);
  expect((await run('npm', ['test'], options)).stdout).toMatch(/pass 3/);
  expect(await command('install', './acme')).toMatch(
    /^exit code 0\nInstalled acme@0.1.0: Contacts, Greeting, New Contact/,
  );
});

test("a package that does not load, or takes another's name, is not installed, and its older version stays", async () => {
  await writePackage('shaky', declaring('shaky.a'));
  await command('install', './shaky');
  await writePackage('shaky', declaring('n8n-nodes-base.set'));
  expect(await command('install', './shaky')).toMatch(
    /^exit code 2.*shaky was not installed: .*must begin with "shaky\."/s,
  );
  expect(await command('list')).toMatch(/^exit code 0\nacme@0.1.0.*\nshaky@1.0.0: A/);
});

test('on the cluster a broken package is reported by name, and the other shows its form and runs', async () => {
  await writeFile(millrace.file('nodes/shaky/node_modules/shaky/index.js'), 'throw new Error("Out of order")');
  await millrace.start(CLUSTER);
  expect(millrace.stdout + millrace.stderr + (await logOf('worker-1'))).toContain(
    'The node package shaky is left out: Out of order',
  );
  expect((await rig.client.api('GET', '/node-types/acme.contacts')).body.properties).toContainEqual(
    expect.objectContaining({ name: 'email' }),
  );

  const connect = (token) => rig.credential('acmeApi', { baseUrl: service().url, token });
  const own = async (type, parameters, token = 'secret-token') => ({
    ...node('Own', '', 1, parameters, await connect(token)),
    type,
  });
  const requestOptions = { batching: { batch: { batchSize: 1, batchInterval: 10 } } };
  const created = await rig.run(await own('acme.contacts', { email: '={{ $json.email }}', requestOptions }), [
    { email: 'a' },
    { email: 'b' },
  ]);
  expect(created.rows.map(({ email }) => email)).toEqual(['a', 'b']);
  expect(new Set(service().calls.map(({ headers }) => headers['idempotency-key'])).size).toBe(2);
  expect((await rig.run(await own('acme.contacts', { operation: 'getAll' }))).rows).toEqual([{ id: '1' }, { id: '2' }]);
  expect((await rig.run(await own('acme.contacts', { operation: 'getAll' }, 'wrong-token'))).error).toMatch(
    /401.*Bearer \[redacted\]/,
  );
  const proxied = await own('acme.contacts', { operation: 'getAll', requestOptions: { proxy: 'nowhere' } });
  expect((await rig.run(proxied)).error).toMatch(/proxy URL/);

  service().calls.length = 0;
  const trigger = await rig.publish(await own('acme.newContact', {}));
  expect(jsonOf(await trigger.executions(1))).toEqual([[{ id: '1' }]]);
  await trigger.polled('');
  expect(service().calls).toHaveLength(1);
});

async function logOf(member: string): Promise<string> {
  const file = millrace.file('logs', `${member}.log`);
  return existsSync(file) ? readFile(file, 'utf8') : '';
}
