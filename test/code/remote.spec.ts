import { afterAll, describe, expect, test } from '@jest/globals';
import { Client, eventually } from '../harness/client.ts';
import { EMBEDDED, KEY } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { call, called, chain, fail, hook, node, set, subWorkflow, waitForRequest } from '../harness/workflows.ts';
import { Folder } from './folder.ts';

const [one, other] = [sharedInstance(EMBEDDED), sharedInstance(EMBEDDED)];
const recipient = await startRecipient();
afterAll(() => recipient.close());

const signed = (id: string) => ({
  ...call('Get', `${recipient.url}/crm`, { authentication: 'genericCredentialType', genericAuthType: 'httpQueryAuth' }),
  credentials: { httpQueryAuth: { id, name: 'CRM' } },
});
const addKey = async (client: Client, value: string) =>
  (await client.api('POST', '/credentials', { name: 'CRM', type: 'httpQueryAuth', data: { name: 'key', value } })).body
    .id;
const namesOn = async (client: Client) =>
  (await client.api('GET', '/workflows')).body.data.map(({ name }) => name).sort();

describe('pull, push and diff', () => {
  test('move workflows between servers unchanged, with their calls and credentials, and without secrets', async () => {
    const [from, to] = [new Client(one().url), new Client(other().url)];
    const sub = await from.save([called(), signed(await addKey(from, 'first-secret'))]);
    const main = await from.publish([subWorkflow('Call', sub)], {
      responseMode: 'lastNode',
      settings: { errorWorkflow: sub },
    });
    await from.api('PUT', `/workflows/${main.id}/tags`, [
      { id: (await from.api('POST', '/tags', { name: 'crm' })).body.id },
    ]);
    using folder = new Folder();
    await folder.millrace(['pull', 'a'], one());
    expect(JSON.stringify(folder.contents('a'))).not.toContain('first-secret');

    const before = await namesOn(to);
    expect(await folder.millrace(['push', 'a'], other())).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('credential "CRM" of type httpQueryAuth'),
    });
    expect(await namesOn(to)).toEqual(before);
    await addKey(to, 'second-secret');
    expect(await folder.millrace(['push', 'a'], other())).toMatchObject({ code: 0 });
    await folder.millrace(['pull', 'b'], other());
    expect(folder.contents('b')).toEqual(folder.contents('a'));
    expect((await to.post(main.path)).status).toBe(200);
    expect(recipient.calls.splice(0)).toEqual(['/crm?key=second-secret']);
    expect((await folder.millrace(['push', 'a'], other())).stdout).toContain('0 workflows pushed');
  });

  test('follow an edit of files that have no ids', async () => {
    const client = new Client(other().url);
    const main = (value: string, settings = {}) => ({
      ...chain([hook('edited', 'lastNode'), subWorkflow('Call', 'part'), set('Set', value)], settings),
      name: 'Edited',
      active: true,
    });
    using folder = new Folder({
      'main.json': main('old', { timezone: 'Europe/Berlin' }),
      'lib/part.json': { ...chain([called()]), name: 'Part' },
    });
    await folder.millrace(['push', '.'], other());
    expect(await folder.millrace(['diff', '.'], other())).toMatchObject({ code: 0, stdout: '' });
    folder.write('main.json', main('new'));
    expect(await folder.millrace(['diff', '.'], other())).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^-.*Berlin[^]*^\+.*"new"/m),
    });
    await folder.millrace(['push', '.'], other());
    expect((await client.post('/webhook/edited')).body).toEqual({ v: 'new' });
    expect((await folder.millrace(['diff', '.'], other())).code).toBe(0);
    await eventually(
      async () => (await folder.json(['replay', 'main.json', '--workflows', 'lib'], other())).same === 1,
    );
  });

  test('push names every problem, and changes nothing', async () => {
    const client = new Client(other().url);
    const active = (name: string, ...nodes) => ({ ...chain(nodes), name, active: true });
    using folder = new Folder({
      'a.json': active('A', hook('twice')),
      'b.json': active('B', hook('twice')),
      'c.json': active('C', hook('clinic')),
      'd.json': active('D', hook('d'), subWorkflow('Call', 'nowhere')),
      'e.json': active('E', hook('e'), node('Odd', 'acme', 1)),
      'f.json': '{',
    });
    const before = await namesOn(client);
    const { code, stderr } = await folder.millrace(['push', '.'], other());
    expect([
      code,
      stderr
        .match(/^\w(?=\.json)/gm)!
        .sort()
        .join(''),
    ]).toEqual([1, 'bcdef']);
    expect(await namesOn(client)).toEqual(before);
  });

  test('pull does not write a typed secret, and prunes only when told to', async () => {
    const client = new Client(one().url);
    const id = await client.save([called(), call('Get', 'https://a.test/?api_key=9f8e7d6c5b4a3928')]);
    using folder = new Folder({ 'gone.json': { ...chain([called()]), name: 'Gone' } });
    expect(await folder.millrace(['pull', '.'], one())).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('is not written'),
    });
    expect(JSON.stringify(folder.contents('.'))).not.toContain('9f8e7d6c');
    expect(folder.contents('.')).toHaveProperty(['gone.json']);
    await client.api('DELETE', `/workflows/${id}`);
    expect((await folder.millrace(['pull', '.', '--prune'], one())).stdout).toContain('deleted  gone.json');
  });
});

describe('import', () => {
  const exported = [
    { id: '1', ...chain([hook('imported', 'lastNode'), subWorkflow('Call', '2')]), name: 'Caller', active: true },
    { id: 2, ...chain([called(), set('Set', 'from n8n')]), name: 'Callee' },
    { id: '3', ...chain([called(), node('Odd', 'acme', 1)]), name: 'Odd' },
    { id: '4', ...chain([hook('never'), subWorkflow('Call', '3')]), name: 'Calls odd', active: true },
  ];
  const verdicts = [
    { name: 'Caller', runs: true },
    { name: 'Callee', runs: true },
    { name: 'Odd', runs: false, reasons: [expect.stringContaining('"n8n-nodes-base.acme" is not supported')] },
    { name: 'Calls odd', runs: false, reasons: ['It calls "Odd", which does not run'] },
  ];

  test('tells without a server which workflows run, and brings them in with their calls', async () => {
    using folder = new Folder({ 'all.json': exported });
    expect(await folder.json(['import', 'all.json', '--dry-run'])).toMatchObject(verdicts);
    expect(await folder.json(['import', 'all.json', '--publish'], other())).toMatchObject(verdicts);
    expect((await new Client(other().url).post('/webhook/imported')).body).toEqual({ v: 'from n8n' });
    expect((await folder.json(['import', 'all.json'], other())).map(({ outcome }) => outcome)).toEqual(
      Array(4).fill('kept'),
    );
  });

  test("reads a server that speaks n8n's API", async () => {
    using folder = new Folder();
    const from = ['import', '--dry-run', '--from', one().url, '--from-key'];
    expect(await folder.json([...from, KEY])).toContainEqual(
      expect.objectContaining({ name: 'Clinic: router', runs: true }),
    );
    expect(await folder.millrace([...from, 'wrong'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('does not accept the API key'),
    });
  });
});

describe('executions', () => {
  test('are followed, listed, shown, retried and stopped', async () => {
    const client = new Client(one().url);
    const sub = await client.save([called(), fail()]);
    const workflow = await client.publish([subWorkflow('Call', sub)]);
    using folder = new Folder();
    const executions = (...args: string[]) => folder.millrace(['executions', ...args], one());
    const first = await client.reaches((await workflow.send()).id, 'error');

    const tail = folder.start(['executions', 'tail', '-w', workflow.id, '--json'], one());
    let followed = '';
    tail.stdout!.on('data', (text) => (followed += text));
    await eventually(() => followed.includes(first.id));
    const second = await client.reaches((await workflow.send()).id, 'error');
    await eventually(() => followed.includes(second.id));
    tail.kill();
    expect(
      followed
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).id),
    ).toEqual([first.id, second.id]);

    expect((await executions('list', '-w', workflow.id, '-s', 'error', '--since', '1h', '-n', '1')).stdout).toMatch(
      new RegExp(`^${second.id} .* error .*"Call": Fail: No\n$`),
    );
    expect((await executions('show', first.id)).stdout).toMatch(
      /└─ ✗ Call: No\n {3}└─ Test {2}error.*\n {6}├─ ✓ Called.*\n {6}└─ ✗ Fail: No/,
    );
    await client.api('PUT', `/workflows/${sub}`, chain([called()]));
    expect(await executions('retry', first.id)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(': success'),
    });
    expect((await executions('retry', '-w', workflow.id)).stdout).toBe('Retried 1 of 1 execution\n');
    expect((await executions('retry')).code).toBe(2);

    const waiting = await client.publish([waitForRequest()]);
    const { id } = await client.reaches((await waiting.send()).id, 'waiting');
    expect((await executions('stop', '-w', waiting.id, '--dry-run')).stdout).toBe('Would stop 1 execution\n');
    expect((await executions('stop', id)).stdout).toBe(`${id}  canceled\n`);
  });

  test('become tests, which pass until the workflow changes', async () => {
    const client = new Client(one().url);
    const sub = await client.save([
      called(),
      call('Get', `=${recipient.url}/rows/{{ $json.n }}`),
      { ...call('Busy', `${recipient.url}/busy`), onError: 'continueRegularOutput' },
    ]);
    const workflow = await client.publish([
      node('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' }),
      subWorkflow('Call', sub),
      set('Stamp', '={{ $now.toMillis() + Math.random() }}'),
    ]);
    const { id } = await client.reaches(
      (await workflow.send({ rows: [{ n: 1 }, { n: 2 }] }, { cookie: 'session=private' })).id,
      'success',
    );
    recipient.calls.length = 0;
    using folder = new Folder();
    await folder.millrace(['pull', '.'], one());
    const recorded = await folder.millrace(['test', '--record', id], one());
    expect(recorded).toMatchObject({ code: 0, stderr: expect.stringMatching(/are not checked: v\n$/) });
    expect(folder.read(recorded.stdout.trim())).not.toContain('private');
    expect((await folder.millrace(['test'])).code).toBe(0);
    folder.write(`test-${sub}.json`, folder.read(`test-${sub}.json`).replace('/rows/', '/lines/'));
    expect(await folder.millrace(['test'])).toMatchObject({ code: 1, stdout: expect.stringContaining('/lines/2') });
    expect(recipient.calls).toEqual([]);
  });
});
