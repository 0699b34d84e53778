import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Pool } from 'undici';
import { eventually } from '../harness/client.ts';
import { ROOT } from '../harness/instance.ts';
import { called, node, subWorkflow } from '../harness/workflows.ts';
import { PASSWORD } from './editor.ts';
import { editorSuite } from './suite.ts';

const { instance, visit, client } = editorSuite();

const EVENT = { collection: 'appointments', _event: 'created', id: 'a1', member: { email: 'ada@example.com' } };

test('a new user follows the printed link, and runs the clinic example', async () => {
  const editor = await visit('/', null);
  await editor.sees('There is no account yet');
  await editor.page.goto(/http\S+#setup=\S+/.exec(instance().stdout)![0]);
  await editor.sees('Welcome to Millrace');
  await editor.page.getByLabel('Email').fill('owner@example.com');
  await editor.page.getByLabel('Password').fill(PASSWORD);
  await editor.press('Create the owner');
  await editor.page.getByRole('link', { name: 'Clinic: router' }).click();
  await editor.runs(() => editor.press('Run workflow'));
  await editor.open('Appointments');
  await editor.sees('Confirm the appointment', editor.pane('Output'));
});

test('build the clinic router from an empty canvas, pin, step, publish and call it', async () => {
  const editor = await visit('/');
  const { page, panel } = editor;
  await editor.press('New workflow');
  await editor.press('Add the first node');
  await editor.pick('webhook');
  await panel.getByLabel('Method', { exact: true }).selectOption('POST');
  await panel.getByLabel('Path', { exact: true }).fill('front-desk');
  await panel.getByLabel('Answer', { exact: true }).selectOption('From the last node');

  await editor.press('Run workflow');
  await editor.press('Send a request');
  await editor.dialog.getByLabel('Body').fill(JSON.stringify(EVENT));
  await editor.runs(() => editor.press('Send', editor.dialog));
  expect(await editor.pane('Output').getByRole('columnheader').nth(1).innerText()).toBe('body');
  await editor.press('Pin the output');
  await editor.stands('Webhook', 'ran, pinned');

  await editor.press('Add a node after Webhook');
  await editor.pick('set');
  await panel.getByLabel('Mode', { exact: true }).selectOption('JSON');
  await editor
    .pane('Input')
    .getByRole('button', { name: 'body', exact: true })
    .dragTo(panel.locator('.parameter', { has: page.locator('.code') }).locator('.parameter-label'));
  await editor.sees('"collection":"appointments"', panel.locator('output'));
  await editor.runs(() => editor.press('Run step'));

  await editor.press('Add a node after Edit Fields');
  await editor.pick('switch');
  for (const [index, collection] of ['appointments', 'members'].entries()) {
    await editor.press('Add rule');
    const rule = panel.getByRole('group', { name: `Rule ${index + 1}` });
    await rule.getByRole('textbox', { name: 'Left value' }).pressSequentially('{{');
    await page.keyboard.type(' $json.coll');
    await page.getByRole('option', { name: /^collection\s*string$/ }).click();
    await page.keyboard.type(' }}');
    await rule.getByRole('textbox', { name: 'Right value' }).fill(collection);
    await editor.sees(index === 0 ? /^Holds$/ : 'Does not hold', rule);
  }
  for (const [output, callee] of ['appointments', 'members'].entries()) {
    await editor.press(`Add a node after Switch: ${output}`);
    await editor.pick('execute workflow');
    await editor.press('Choose Workflow from a list');
    await page.getByRole('option', { name: `Clinic: ${callee}` }).click();
    await editor.keys('Escape', '1');
  }
  await editor.open('Execute Workflow');
  await editor.runs(() => editor.press('Run step'));
  await editor.sees('Confirm the appointment', editor.pane('Output'));
  await editor.stands('Execute Workflow1');

  expect((await client().post('/webhook/front-desk', EVENT)).status).toBe(404);
  await editor.publish();
  expect((await client().post('/webhook/front-desk', EVENT)).body).toMatchObject({ title: 'Confirm the appointment' });

  await page.reload();
  await editor.stands('Execute Workflow', 'ran');
});

test('paste an n8n export and run it, twice over on one canvas', async () => {
  const exported = await readFile(join(ROOT, 'examples/clinic/router.json'), 'utf8');
  const editor = await visit('/workflow/new');
  await editor.sees('Start with a trigger');
  await editor.paste(exported);
  await editor.stands('Clinic event', 'pinned');
  await editor.runs(() => editor.keys('Control+Enter'));
  await editor.stands('Appointments', 'ran');
  await editor.stands('Members');

  await editor.paste(exported);
  await editor.sees('Two nodes now have the path "clinic"');
  await editor.stands('Clinic event1', 'pinned');
  await editor.saved();
  const { name, nodes, connections } = (await client().api('GET', `/workflows/${await editor.workflowId()}`)).body;
  expect(name).toBe('Clinic: router');
  expect(connections['Clinic event1'].main[0][0].node).toBe('Take the body1');
  const ids = [...nodes, ...JSON.parse(exported).nodes].flatMap(({ id, webhookId }) =>
    webhookId ? [id, webhookId] : [id],
  );
  expect(new Set(ids).size).toBe(ids.length);
});

test('find one failed event among 10,000, mend the workflow, and retry all that failed the same way', async () => {
  const check = (test: string) => node('Check', 'stopAndError', 1, { errorMessage: test });
  const isBad = {
    id: 'a',
    leftValue: '={{ $json.body.kind }}',
    rightValue: 'urgent',
    operator: { type: 'string', operation: 'equals' },
  };
  const filter = node('Urgent', 'filter', 2.2, {
    conditions: { options: { version: 2 }, combinator: 'and', conditions: [isBad] },
  });
  const callee = await client().save([called(), filter, check('=No team takes {{ $json.body.kind }} visits')]);
  const router = await client().publish([subWorkflow('Visits', callee)]);
  const pool = new Pool(instance().url, { connections: 64 });
  const send = async (index: number) => {
    const body = JSON.stringify({ id: `ap${index}`, kind: index % 250 === 4 ? 'urgent' : 'routine' });
    await (
      await pool.request({ path: router.path, method: 'POST', headers: { 'content-type': 'application/json' }, body })
    ).body.dump();
  };
  await Promise.all(Array.from({ length: 10_000 }, (_, index) => send(index)));
  await pool.close();
  const count = async (query: string) =>
    (await client().api('GET', `/executions/count?workflowId=${router.id}&${query}`)).body.count;
  await eventually(async () => (await count('status=success,error')) === 10_000);

  const editor = await visit('/executions');
  const { page } = editor;
  await page.getByRole('searchbox').fill('body.id=ap4');
  await page.waitForURL(/q=body/);
  const row = page.getByRole('row', { name: /Visits: Check: No team takes urgent visits/ });
  await row.waitFor();
  expect(await page.getByRole('row').count()).toBe(2);
  await row.getByRole('link').click();
  await editor.stands('Check', 'failed');
  await editor.sees('ap4', editor.pane('Input'));
  const failure = page.url();

  await editor.press('Take into the draft');
  await editor.stands('Called', 'ran, pinned');
  await editor.sees('No team takes urgent visits', editor.pane('Output'));
  await editor.choose('Node actions', 'Replace');
  await editor.pick('set');
  await editor
    .pane('Input')
    .getByRole('button', { name: 'id', exact: true })
    .dragTo(page.getByText('Drop an input field here'));
  await editor.sees('ap4', editor.panel.locator('output'));
  await editor.runs(() => editor.press('Run step'));
  await editor.sees('{"id":"ap4"}', editor.pane('Output'));
  await editor.publish();

  await page.goto(failure);
  await editor.choose('Execution actions', 'Retry all that failed this way');
  await editor.press('Retry 40 executions');
  await editor.sees('Finished: 40 of 40');
  await page.getByRole('tab', { name: 'Failures by cause' }).click();
  await editor.sees('No unresolved failures');
  expect(await count('status=success&mode=retry')).toBe(40);
});
