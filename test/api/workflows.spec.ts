import { readFile } from 'node:fs/promises';
import { beforeAll, expect, test } from '@jest/globals';
import { Client } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { call, called, chain, hook, node, set, subWorkflow, waitForRequest } from '../harness/workflows.ts';

const instance = sharedInstance(EMBEDDED);
let client: Client;
beforeAll(() => void (client = new Client(instance().url)));

test.each([
  ['POST', '/workflows', '{"name":', {}, 400, 'malformed'],
  ['POST', '/workflows', 'name=x', { 'content-type': 'text/plain' }, 415, 'not_json'],
  ['POST', '/workflows', {}, {}, 400, 'invalid'],
  ['PATCH', '/workflows/x', {}, {}, 405, 'wrong_method'],
  ['GET', '/executions/x', undefined, {}, 400, 'invalid'],
  ['GET', '/executions/1', undefined, {}, 404, 'not_found'],
  ['POST', '/executions/stop', { status: ['error'], workflow: 'misspelt' }, {}, 400, 'invalid'],
  ['GET', '/workflows', undefined, { 'x-n8n-api-key': '' }, 401, 'unauthorized'],
])('%s %s with %j and %j is %i %s', async (method, path, sent, headers, status, code) => {
  expect(await client.api(method, path, sent, headers)).toMatchObject({
    status,
    body: { code, message: expect.any(String) },
  });
});

test('a workflow can be saved as it was read, and keeps unknown keys', async () => {
  const sent = {
    ...chain([{ ...hook('same'), later: 1 }], { future: true }),
    meta: { a: 1 },
    extra: [1],
    id: 'ignored',
    active: true,
  };
  const { body: created } = await client.api('POST', '/workflows', { ...sent, staticData: { global: { seen: 1 } } });
  const { body: saved } = await client.api('PUT', `/workflows/${created.id}`, created);
  expect(created).toMatchObject({
    active: false,
    meta: { a: 1 },
    extra: [1],
    nodes: [{ later: 1 }],
    settings: { future: true },
  });
  expect(created.staticData).toEqual({ global: { seen: 1 } });
  expect(saved).toEqual({ ...created, revision: 2, updatedAt: saved.updatedAt });
});

test('If-Match refuses a save over a version that has changed', async () => {
  const id = await client.save([set('A', '0')]);
  const { versionId } = (await client.api('GET', `/workflows/${id}`)).body;
  const save = async (value: string) =>
    (await client.api('PUT', `/workflows/${id}`, chain([set('A', value)]), { 'if-match': `"${versionId}"` })).status;
  expect((await Promise.all([save('1'), save('2')])).sort()).toEqual([200, 409]);
  expect((await client.api('GET', `/workflows/${id}/history`)).body.data).toHaveLength(2);
});

test('publishing and its dry run list every problem by node', async () => {
  const nodes = [
    hook('bad', 'onReceived', { authentication: 'headerAuth' }),
    node('X', 'noSuchNode', 1),
    node('Old', 'set', 99),
    call('Call', ''),
  ];
  const id = await client.save(nodes, { timezone: 'Mars/Base', binaryMode: 'combined' });
  const { status, body } = await client.api('POST', `/workflows/${id}/publish`);
  expect([status, body.errors.map((problem) => problem.node ?? problem.path)]).toEqual([
    400,
    ['Hook', 'X', 'Old', 'Call', 'settings.binaryMode', 'settings.timezone'],
  ]);
  expect((await client.api('POST', `/workflows/${id}/publish?dryRun=true`)).body).toEqual({
    publishable: false,
    callees: [],
    findings: expect.arrayContaining([expect.objectContaining({ node: 'X', rule: 'cannot-run' })]),
    errors: body.errors,
  });
});

test('a change that cannot be published is saved, and the old version goes on serving', async () => {
  const workflow = await client.publish([set('A', 'old')], { responseMode: 'lastNode' });
  expect((await workflow.change([node('X', 'noSuchNode', 1)])).status).toBe(400);
  expect((await client.api('GET', `/workflows/${workflow.id}`)).body.nodes[1].name).toBe('X');
  expect((await workflow.send()).body).toEqual({ v: 'old' });
});

test('of two workflows that are published at once on one path, one is told who owns it', async () => {
  const ids = [await client.save([hook('contested')]), await client.save([hook('contested')])];
  const answers = await Promise.all(ids.map((id) => client.api('POST', `/workflows/${id}/publish`)));
  const [won, lost] = answers.toSorted((a, b) => a.status - b.status);
  expect([won!.status, lost!.status]).toEqual([200, 409]);
  expect(lost!.body.errors).toMatchObject([{ node: 'Hook', message: expect.stringContaining(won!.body.id) }]);
});

test('a workflow with unfinished executions is deleted only by force', async () => {
  const workflow = await client.publish([waitForRequest()]);
  const { id } = await workflow.send();
  await client.api('POST', `/workflows/${workflow.id}/unpublish`);
  expect((await client.api('DELETE', `/workflows/${workflow.id}`)).body.code).toBe('unfinished');
  expect((await client.api('DELETE', `/workflows/${workflow.id}?force=true`)).status).toBe(200);
  expect((await client.api('GET', `/executions/${id}`)).status).toBe(404);
});

test('deleting a sub-workflow names its callers', async () => {
  const child = await client.save([called()]);
  const caller = await client.publish([subWorkflow('Sub', child)]);
  expect((await client.api('DELETE', `/workflows/${child}`)).body.calledBy).toMatchObject([
    { id: caller.id, active: true },
  ]);
});

test('a credential is encrypted at rest, and deleting it names its users', async () => {
  const secret = 'a-secret-that-is-in-no-file';
  const { body } = await client.api('POST', '/credentials', {
    name: 'Key',
    type: 'httpHeaderAuth',
    data: { name: 'x-key', value: secret },
  });
  const guarded = {
    ...hook('guarded', 'onReceived', { authentication: 'headerAuth' }),
    credentials: { httpHeaderAuth: { id: body.id } },
  };
  const id = await client.save([guarded]);
  await client.api('POST', `/workflows/${id}/publish`);
  expect((await fetch(`${client.url}/webhook/guarded`, { method: 'POST', headers: { 'x-key': secret } })).status).toBe(
    200,
  );
  const stored = Buffer.concat(
    await Promise.all(['millrace.sqlite', 'millrace.sqlite-wal'].map((name) => readFile(instance().file(name)))),
  );
  expect([stored.includes(body.id), stored.includes(secret)]).toEqual([true, false]);
  expect((await client.api('DELETE', `/credentials/${body.id}`)).body.usedBy).toMatchObject([{ id }]);
  expect((await client.post('/webhook/guarded')).status).toBe(500);
});

test('a changed variable is in effect when the API answers', async () => {
  const { body } = await client.api('POST', '/variables', { key: 'region', value: 'north' });
  const workflow = await client.publish([set('A', '={{ $vars.region }}')], { responseMode: 'lastNode' });
  expect((await workflow.send()).body).toEqual({ v: 'north' });
  expect((await client.api('PUT', `/variables/${body.id}`, { key: 'region', value: 'south' })).status).toBe(204);
  expect((await workflow.send()).body).toEqual({ v: 'south' });
});

test('archiving a paused workflow does not run its backlog', async () => {
  const workflow = await client.publish([], { settings: { paused: true } });
  await workflow.send();
  await client.api('POST', `/workflows/${workflow.id}/archive`);
  await client.reaches((await (await client.publish([node('Wait', 'wait', 1.1, { amount: 2 })])).send()).id, 'success');
  expect(await client.executionsOf(workflow.id)).toMatchObject([{ status: 'new' }]);
});

test('a workflow whose detached job goes on is not deleted', async () => {
  const child = await client.save([called(), waitForRequest()]);
  const workflow = await client.publish([subWorkflow('Sub', child, { waitForSubWorkflow: false })]);
  await client.reaches((await workflow.send()).id, 'success');
  await client.api('POST', `/workflows/${workflow.id}/unpublish`);
  expect((await client.api('DELETE', `/workflows/${workflow.id}`)).body.code).toBe('unfinished');
});

test('an origin that could not be sent as a header is refused on publishing', async () => {
  const webhook = { options: { allowedOrigins: 'https://пример.example' } };
  await expect(client.publish([], { webhook })).rejects.toThrow('allowedOrigins');
});

test('a stranger cannot send a large body to the API', async () => {
  expect((await new Client(client.url, {}).api('POST', '/session', { email: 'x'.repeat(5000) })).status).toBe(413);
});
