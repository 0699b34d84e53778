import { readFile } from 'node:fs/promises';
import { beforeAll, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { Client, eventually } from '../harness/client.ts';
import { EMBEDDED, startMillrace } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { hook, set, waitForRequest } from '../harness/workflows.ts';

const instance = sharedInstance(EMBEDDED);
let owner: Client;
beforeAll(() => void (owner = new Client(instance().url)));

const password = 'correct horse battery';
let users = 0;

const signIn = (email: string, given = password) =>
  new Client(instance().url, {}).api('POST', '/session', { email, password: given });

async function newUser(role: string) {
  const email = `user${++users}@example.com`;
  const { id } = (await owner.api('POST', '/users', { email, role, password })).body;
  const cookie = (await signIn(email.toUpperCase())).headers.get('set-cookie')!.split(';')[0]!;
  return { id, email, cookie, client: new Client(instance().url, { cookie, 'x-requested-with': 'test' }) };
}

const withKey = (key: string) => new Client(instance().url, { 'x-n8n-api-key': key });

test('every route answers rightly for each role, and for no login', async () => {
  const { paths } = parse(await (await fetch(`${owner.url}/api/v1/openapi.yml`)).text());
  const routes = Object.keys(paths).flatMap((path) =>
    Object.keys(paths[path]).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const ownersOnly = /\/(users|audit|encryption-key)/;
  const refused = {
    nobody: (route: string) => route !== 'POST /session' && !route.endsWith(' /setup'),
    viewer: (route: string) =>
      ownersOnly.test(route) || !/^GET |\/(session|api-keys|setup|inspect|findings)/.test(route),
    editor: (route: string) => ownersOnly.test(route),
    owner: () => false,
  };
  expect(routes.length).toBeGreaterThan(55);
  for (const [role, isRefused] of Object.entries(refused)) {
    const client = role === 'nobody' ? new Client(owner.url, {}) : (await newUser(role)).client;
    for (const route of routes.toSorted((a, b) => Number(a === 'DELETE /session') - Number(b === 'DELETE /session'))) {
      const [method, path] = route.replace(/\{\w+\}/g, '1').split(' ');
      const { status } = await client.api(method!, path!);
      const expected = isRefused(route) ? (role === 'nobody' ? 401 : 403) : 'let in';
      expect([role, route, [401, 403].includes(status) || status >= 500 ? status : 'let in']).toEqual([
        role,
        route,
        expected,
      ]);
    }
  }
});

test('a key does what its scopes and its user allow, until it is revoked', async () => {
  const { id, client } = await newUser('editor');
  const create = (scopes: string[], more = {}) => client.api('POST', '/api-keys', { label: 'CI', scopes, ...more });
  expect((await create(['users:read'])).status).toBe(403);
  const { body } = await create(['tags:read', 'tags:write']);
  const statuses = async () => {
    const answers = [
      withKey(body.key).api('GET', '/tags'),
      withKey(body.key).api('DELETE', '/tags/none'),
      withKey(body.key).api('GET', '/workflows'),
    ];
    return (await Promise.all(answers)).map(({ status }) => status);
  };
  expect(await statuses()).toEqual([200, 404, 403]);
  const maker = withKey((await create(['api-keys:write', 'tags:read'])).body.key);
  expect((await maker.api('POST', '/api-keys', { label: 'Heir', scopes: ['tags:read'] })).status).toBe(403);
  await owner.api('PATCH', `/users/${id}`, { role: 'viewer' });
  expect(await statuses()).toEqual([200, 403, 403]);
  expect((await (await newUser('editor')).client.api('DELETE', `/api-keys/${body.id}`)).status).toBe(404);
  await client.api('DELETE', `/api-keys/${body.id}`);
  expect(await statuses()).toEqual([401, 401, 401]);
  const expired = (await create(['tags:read'], { expiresAt: '2020-01-01T00:00:00Z' })).body.key;
  expect((await withKey(expired).api('GET', '/tags')).status).toBe(401);
});

test('a key gains no scope by way of an account, a sample or an expression', async () => {
  const [{ id }, workflowId] = [await newUser('owner'), await owner.save([hook('scoped')])];
  const { body } = await owner.api('POST', '/api-keys', { label: 'CI', scopes: ['users:write', 'workflows:write'] });
  const executionId = '1800000000000000000';
  for (const [method, path, sent] of [
    ['POST', '/users', { email: 'heir@example.com', role: 'viewer', password }],
    ['PATCH', `/users/${id}`, { password }],
    ['PUT', `/workflows/${workflowId}/samples/Hook/taken`, { executionId }],
    ['POST', `/workflows/${workflowId}/expressions`, { node: 'Hook', expressions: ['={{ 1 }}'], executionId }],
  ])
    expect([path, (await withKey(body.key).api(method, path, sent)).status]).toEqual([path, 403]);
});

test('the store holds no password, key or session', async () => {
  const { client, cookie, email } = await newUser('viewer');
  const { key } = (await client.api('POST', '/api-keys', { label: 'CI', scopes: ['tags:read'] })).body;
  const stored = Buffer.concat(
    await Promise.all(['millrace.sqlite', 'millrace.sqlite-wal'].map((name) => readFile(instance().file(name)))),
  );
  expect([email, password, key.slice(-32), cookie.slice(-32)].map((text) => stored.includes(text))).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test('a session ends on signing out and with a new password, and changes need a header', async () => {
  const [leaving, changing] = [await newUser('editor'), await newUser('editor')];
  expect((await new Client(owner.url, { cookie: leaving.cookie }).api('POST', '/tags', { name: 'a' })).status).toBe(
    403,
  );
  await leaving.client.api('DELETE', '/session');
  await changing.client.api('PUT', '/session/password', { password, newPassword: 'another long password' });
  for (const { client } of [leaving, changing]) expect((await client.api('GET', '/session')).status).toBe(401);
  expect((await signIn(changing.email, 'another long password')).status).toBe(200);
});

test('wrong passwords are throttled, even when they come at once', async () => {
  const { email } = await newUser('viewer');
  const tries = await Promise.all(Array.from({ length: 30 }, () => signIn(email, 'wrong')));
  // The tries may fall into two windows.
  expect(tries.filter(({ status }) => status === 401).length).toBeLessThanOrEqual(20);
  expect(tries.map(({ status }) => status)).toContain(429);
  expect((await signIn((await newUser('viewer')).email)).status).toBe(200);
});

test('the audit log says who changed what', async () => {
  const { client, email } = await newUser('editor');
  const { id } = (
    await client.api('POST', '/credentials', { name: 'Key', type: 'httpBearerAuth', data: { token: 'a-secret' } })
  ).body;
  const { body, text } = await owner.api('GET', '/audit');
  expect(body.data.filter((entry) => entry.email === email)).toMatchObject([
    { action: 'POST /credentials', targetId: id },
    { action: 'POST /session' },
  ]);
  expect(text).not.toContain('a-secret');
});

test('a wrong encryption key stops start-up, and a rotated one keeps credentials and resume URLs', async () => {
  await using server = await startMillrace(EMBEDDED, { ENCRYPTION_KEY: 'old' });
  const client = new Client(server.url);
  const { id } = (
    await client.api('POST', '/credentials', {
      name: 'Key',
      type: 'httpHeaderAuth',
      data: { name: 'x-key', value: 'v' },
    })
  ).body;
  const guarded = {
    ...hook('guarded', 'lastNode', { authentication: 'headerAuth' }),
    credentials: { httpHeaderAuth: { id } },
  };
  await client.api(
    'POST',
    `/workflows/${await client.save([guarded, set('Url', '={{ $execution.resumeUrl }}'), waitForRequest()])}/publish`,
  );
  const send = () => client.post('/webhook/guarded', {}, { 'x-key': 'v' });
  const resumeUrl = (await send()).body.v;
  const relaunch = async (settings: object, how: 'start' | 'run') => {
    await server.stop();
    Object.assign(server.settings, settings);
    return server[how](EMBEDDED);
  };

  await relaunch({ ENCRYPTION_KEY: 'new' }, 'run');
  expect(server.stderr).toMatch(/^[^\n]*MILLRACE_ENCRYPTION_KEY is not the key[^\n]*\n$/);
  await relaunch({ OTHER_ENCRYPTION_KEYS: 'old' }, 'start');
  expect([(await client.post(resumeUrl)).status, (await client.api('POST', '/encryption-key/rotate')).body]).toEqual([
    200,
    { encrypted: 1 },
  ]);
  await relaunch({ OTHER_ENCRYPTION_KEYS: '' }, 'start');
  expect((await send()).status).toBe(200);
});

test('the printed link makes the first owner, once', async () => {
  await using fresh = await startMillrace(EMBEDDED);
  const visitor = new Client(fresh.url, {});
  const { 1: token } = await eventually(() => /#setup=(\S+)/.exec(fresh.stdout));
  const setUp = (given: string, email: string) => visitor.api('POST', '/setup', { token: given, email, password });
  expect((await setUp('guess', 'a@example.com')).status).toBe(401);
  expect((await visitor.api('GET', '/setup')).body).toEqual({ needed: true });
  const answers = await Promise.all([setUp(token, 'a@example.com'), setUp(token, 'b@example.com')]);
  expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([201, 409]);
  const made = answers.find(({ status }) => status === 201)!;
  expect([made.body.role, made.headers.get('set-cookie')]).toEqual(['owner', expect.stringContaining('HttpOnly')]);
  await new Client(fresh.url).api('DELETE', `/users/${made.body.id}`);
  expect((await setUp(token, 'c@example.com')).status).toBe(409);
});
