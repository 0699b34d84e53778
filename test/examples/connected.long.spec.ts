// The examples as they are, against real Postgres and SMTP servers and the apps' fakes.

import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { PASSWORD, POSTGRES, SMTP, startServer } from '@millrace/servers/testing';
import { simpleParser } from 'mailparser';
import { startSlack } from '../connectors/fakes/chats.ts';
import { startGoogle } from '../connectors/fakes/google.ts';
import { Answer, startFake } from '../connectors/fakes/server.ts';
import { portOf, sharedRig, sharedServer } from '../connectors/rig.ts';
import { eventually } from '../harness/client.ts';
import { Instance, ROOT } from '../harness/instance.ts';
import { node } from '../harness/workflows.ts';

const SHOP = { 'x-shop-key': 'secret' };

const rig = sharedRig();
const postgres = sharedServer(() => startServer(POSTGRES));
const smtp = sharedServer(() => startServer(SMTP));
const google = sharedServer(() => startGoogle('Contacts'));
const slack = sharedServer(startSlack);
const service = sharedServer(() =>
  startFake(({ query }) => {
    if (query.get('email') === 'nobody@example.com') throw new Answer(404, {});
    return { company: `Company of ${query.get('email')}` };
  }),
);

let database: object;
const query = async (text: string) =>
  (await rig.run(node('SQL', 'postgres', 2.6, { operation: 'executeQuery', query: text }, database))).rows;
const runByHand = async (id: string) =>
  rig.result((await rig.client.api('POST', `/workflows/${id}/runs`, {})).body.executionId);

beforeAll(async () => {
  const login = { host: '127.0.0.1', password: PASSWORD };
  database = await rig.credential('postgres', { ...login, port: portOf(postgres()) }, 'Shop database');
  await rig.credential('smtp', { ...login, port: portOf(smtp()), user: 'tester', secure: false }, 'Mail server');
  await rig.credential('httpHeaderAuth', { name: 'x-shop-key', value: 'secret' }, 'Shop');
  await rig.credential('googleSheetsOAuth2Api', google().oauth2, 'Google Sheets');
  await rig.credential('slackApi', { accessToken: 'xoxb-bot', baseUrl: slack().url }, 'Slack');
  const variables = {
    contactsSheet: 'https://docs.google.com/spreadsheets/d/doc/edit',
    lookupUrl: `${service().url}/lookup`,
    digestTo: 'sales@example.com',
    financeChannel: 'C1',
    refundUrl: `${service().url}/refunds`,
  };
  for (const [key, value] of Object.entries(variables)) await rig.client.api('POST', '/variables', { key, value });
  await query(await readFile(join(ROOT, 'examples/orders/schema.sql'), 'utf8'));

  await using cli = await Instance.prepare({ URL: rig.millrace().url });
  for (const name of ['orders', 'contacts', 'digest', 'approval'])
    expect((await cli.run(['push', join(ROOT, 'examples', name)])) + cli.stdout + cli.stderr).toMatch(/^exit code 0/);
});

test('an order is stored once, whether the webhook or only the table knows it', async () => {
  await query("INSERT INTO orders VALUES (8, 'first@example.com', 1)");
  const send = (id: number) =>
    rig.client.post('/webhook/orders', { id, email: 'ada@example.com', total: '9.50' }, SHOP);
  const [first, again, known] = [await send(7), await send(7), await send(8)];
  expect(again.id).toBe(first.id);
  for (const { id } of [first, known]) await rig.client.reaches(id, 'success');
  expect(await query('SELECT id, email, total FROM orders ORDER BY id')).toEqual([
    { id: '7', email: 'ada@example.com', total: '9.50' },
    { id: '8', email: 'first@example.com', total: '1.00' },
  ]);
});

test('new contacts get their company, through a rate limit', async () => {
  const rows = ['ada', 'nobody', 'bob'].map((name) => [`${name}@example.com`]);
  google().state.rows = [['email', 'company', 'status'], ['old@example.com', 'Kept', 'done'], ...rows];
  service().interruptions.push(new Answer(429, {}, { 'retry-after': '1' }));
  expect((await runByHand('exampleContacts1')).error).toBeUndefined();
  expect(google().state.rows.slice(1)).toEqual([
    ['old@example.com', 'Kept', 'done'],
    ['ada@example.com', 'Company of ada@example.com', 'done'],
    ['nobody@example.com', undefined, 'failed'],
    ['bob@example.com', 'Company of bob@example.com', 'done'],
  ]);
});

test("the digest has yesterday's orders, as text", async () => {
  const yesterday = "date_trunc('day', now(), 'Europe/London') - interval '12 hours'";
  await query(`INSERT INTO orders VALUES (1, '<b>@example.com', 5, ${yesterday}), (2, 'today@example.com', 5, now())`);
  expect((await runByHand('exampleDigest001')).error).toBeUndefined();
  const folder = join(smtp().folder!, 'mail/new');
  const { html } = await simpleParser(await readFile(join(folder, (await readdir(folder))[0])));
  expect(html).toContain('&lt;b&gt;@example.com');
  expect(html).not.toContain('today@');
});

test('a refund is paid once it is approved', async () => {
  const { id } = await rig.client.post('/webhook/refunds', { order: 7, amount: 120 }, SHOP);
  const { body } = await eventually(() => slack().calls[0]);
  await rig.client.reaches(id, 'waiting');
  await fetch(JSON.parse(body.blocks).at(-1).elements[0].url, { method: 'POST', body: 'confirmed=yes' });
  await rig.client.reaches(id, 'success');
  expect(service().calls.filter(({ path }) => path === '/refunds')).toMatchObject([
    { body: { order: 7, amount: 120 }, headers: { 'idempotency-key': expect.any(String) } },
  ]);
});
