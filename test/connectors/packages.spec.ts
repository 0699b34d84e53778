import { createHmac } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { run } from '@millrace/servers';
import { Editor } from '../editor/editor.ts';
import { openBrowser } from '../harness/browser.ts';
import { eventually } from '../harness/client.ts';
import { CLUSTER, Instance, KEY, ROOT } from '../harness/instance.ts';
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

const declaring = (name: string, more = '') =>
  `export default [{ ${more} description: { name: '${name}', displayName: 'A', description: '', version: [1], properties: [] } }]`;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'millrace-packages-'));
  millrace = await Instance.prepare();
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

test("the code in the kit's manual is a package that passes its tests and installs", async () => {
  const manual = await readFile(join(ROOT, 'docs/sdk.md'), 'utf8');
  const blocks = Array.from(manual.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);
  const cwd = join(folder, 'desk');
  await command('new', 'desk');
  await writeFile(join(cwd, 'index.test.js'), blocks.pop());
  await writeFile(join(cwd, 'index.js'), blocks.join('\n'));
  await cp(join(folder, 'acme/node_modules/@millrace'), join(cwd, 'node_modules/@millrace'), { recursive: true });
  expect((await run(process.execPath, ['--test'], { cwd })).stdout).toMatch(/pass 3/);
  expect(await command('install', './desk')).toMatch(/^exit code 0\nInstalled desk@0.1.0: Tickets, Close Ticket/);
});

test("a package that does not load, or takes another's name, is not installed, and its older version stays", async () => {
  expect(await command('install', './shaky')).toMatch(/^exit code 2.*neither a folder/s);
  await writePackage('shaky', declaring('shaky.a'));
  await command('install', './shaky');
  await writePackage('shaky', declaring('n8n-nodes-base.set'));
  expect(await command('install', './shaky')).toMatch(
    /^exit code 2.*shaky was not installed: .*must begin with "shaky\."/s,
  );
  expect(await command('list')).toMatch(/^exit code 0\nacme@0.1.0.*\ndesk@0.1.0.*\nshaky@1.0.0: A/);
});

test('on the cluster a broken package is reported by name, and the other runs', async () => {
  await writeFile(millrace.file('nodes/shaky/node_modules/shaky/index.js'), 'throw new Error("Out of order")');
  await writePackage(
    'timeless',
    declaring('timeless.a', "trigger: { on: 'poll', next() {}, poll() {}, sample() {} },"),
  );
  await command('install', './timeless');
  await millrace.start(CLUSTER);
  expect(millrace.stdout + millrace.stderr + (await logOf('worker-1'))).toContain(
    'The node package shaky is left out: Out of order',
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

test("a package's webhook trigger takes a signed event once", async () => {
  const account = await rig.credential('deskApi', { token: 'secret' });
  const trigger = await rig.publish({ ...node('Own', '', 1, {}, account), type: 'desk.hook', webhookId: 'desk' });
  const send = (key: string) => {
    const signature = createHmac('sha256', key).update('{"id":1}').digest('hex');
    return rig.client.post('/webhook/desk/tickets', '{"id":1}', { 'x-signature': signature });
  };
  expect((await send('wrong')).status).toBe(403);
  const [first, second] = [await send('secret'), await send('secret')];
  expect([first.status, second.id]).toEqual([200, first.id]);
  expect(jsonOf(await trigger.executions(1))).toEqual([[{ id: 1 }]]);
});

test('a trigger that gives no time for its next poll is reported', async () => {
  const trigger = await rig.publish({ ...node('Own', '', 1), type: 'timeless.a' });
  expect(await eventually(async () => (await trigger.state()).error)).toMatch(/"timeless.a" gave no later time/);
});

test("the editor shows the form of a package's node", async () => {
  await using browser = await openBrowser();
  const editor = await Editor.signedIn(await browser.newContext(), millrace.url, KEY);
  const id = await rig.client.save([{ ...node('Own', '', 1), type: 'acme.contacts' }]);
  await editor.page.goto(`${millrace.url}/workflow/${id}`);
  await editor.open('Own');
  for (const label of [/Contacts service/, 'Operation', 'Email', 'Request options'])
    await editor.sees(label, editor.panel);
  expect(editor.faults).toEqual([]);
});

async function logOf(member: string): Promise<string> {
  const file = millrace.file('logs', `${member}.log`);
  return existsSync(file) ? readFile(file, 'utf8') : '';
}
