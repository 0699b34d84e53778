import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { expect, test } from '@jest/globals';
import { eventually } from '../harness/client.ts';
import { call, chain, hook, node, set } from '../harness/workflows.ts';
import { startRecipient } from '../harness/recipient.ts';
import { editorSuite } from './suite.ts';

const { visit, client } = editorSuite();

const start = node('Start', 'manualTrigger', 1);
const stored = async (id: string) => (await client().api('GET', `/workflows/${id}`)).body;
const arrows = ({ connections }) =>
  Object.entries(connections)
    .flatMap(([from, { main }]) => main.flat().map(({ node }) => `${from}>${node}`))
    .sort();

test('a workflow is built, run and published by keyboard alone', async () => {
  const editor = await visit('/workflow/new');
  const { keyboard } = editor.page;
  const add = async (type: string) => {
    await editor.page.getByRole('combobox', { name: 'Search nodes' }).waitFor();
    await keyboard.type(type);
    await editor.keys('Enter');
    await editor.panel.locator('.parameters > :not(.loading)').first().waitFor();
  };
  const tabTo = async (name: string) => {
    const isThere = () =>
      editor.page.evaluate(
        (wanted) => (document.activeElement!.ariaLabel ?? document.activeElement!.textContent) === wanted,
        name,
      );
    for (let left = 40; left > 0 && !(await isThere()); left--) await editor.keys('Tab');
    expect(await isThere()).toBe(true);
  };
  await editor.sees('Start with a trigger');
  await editor.keys('n');
  await add('schedule');
  await editor.keys('Escape', 'n');
  await add('set');
  await tabTo('Add field');
  await editor.keys('Enter', 'Shift+Tab', 'Shift+Tab');
  await keyboard.type('={{ 6 * 7 }}');
  await editor.sees('42', editor.panel.locator('output'));
  await editor.keys('Shift+Tab', 'Shift+Tab');
  await keyboard.type('answer');
  await editor.keys('Escape', 'F2');
  await keyboard.type('Answer');
  await editor.keys('Enter');
  await editor.stands('Answer');

  await editor.keys('ArrowLeft', 'c');
  await tabTo('Insert a node: Schedule Trigger → Answer');
  await editor.keys('Enter');
  await add('limit');
  await editor.keys('Escape', 'd');
  await editor.stands('Limit', 'disabled');
  await editor.runs(() => editor.keys('Control+Enter'));
  await editor.keys('ArrowRight', 'p');
  await editor.stands('Answer', 'ran, pinned');
  await editor.keys(
    'Control+d',
    'Delete',
    'Control+z',
    'Control+Shift+z',
    'Control+a',
    'Alt+ArrowDown',
    'Shift+Alt+t',
    'Shift+P',
  );
  await editor.dialog.waitFor();
  await keyboard.type('First');
  await editor.keys('Enter');
  await editor.sees('Published. New events');

  const { activeVersion, pinData } = await stored(await editor.workflowId());
  expect([activeVersion.name, activeVersion.nodes.length]).toEqual(['First', 3]);
  expect(arrows(activeVersion)).toEqual(['Limit>Answer', 'Schedule Trigger>Limit']);
  expect(pinData).toEqual({ Answer: [{ json: { answer: '42' } }] });
});

test('the pointer moves, connects and selects nodes, and the clipboard and an export carry them', async () => {
  const { id } = (
    await client().api('POST', '/workflows', { ...chain([start, set('A', 'a'), set('B', 'b')]), connections: {} })
  ).body;
  const editor = await visit(`/workflow/${id}`);
  const { page } = editor;
  await editor.node('Start').locator('.source').dragTo(editor.node('A').locator('.target'), { steps: 3 });
  await editor.node('A').locator('.source').dragTo(editor.node('B'), { steps: 3 });
  const { x, y } = (await editor.node('B').boundingBox())!;
  const drag = async (from: number[], to: number[]) => {
    await page.mouse.move(from[0]!, from[1]!);
    await page.mouse.down();
    await page.mouse.move(to[0]!, to[1]!, { steps: 8 });
    await page.mouse.up();
  };
  await drag([x + 30, y + 30], [x + 30, y + 190]);
  await drag([x + 200, y + 300], [x - 250, y - 60]);
  await page.context().grantPermissions(['clipboard-read']);
  await editor.keys('Control+c');
  const copied = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  expect([copied.nodes.map(({ name }) => name), arrows(copied)]).toEqual([['A', 'B'], ['A>B']]);

  const [download] = await Promise.all([page.waitForEvent('download'), editor.choose('Workflow actions', 'Export')]);
  const exported = JSON.parse(await readFile(await download.path(), 'utf8'));
  expect([download.suggestedFilename(), arrows(exported)]).toEqual(['Test.json', ['A>B', 'Start>A']]);
  expect(exported.nodes[2].position[1]).toBeGreaterThan(100);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    editor.choose('Workflow actions', 'Import from a file'),
  ]);
  await chooser.setFiles(await download.path());
  await editor.stands('B1');
});

test('a right click offers what can be done with a node, or at that spot of the canvas', async () => {
  const editor = await visit(`/workflow/${await client().save([start, set('A', 'a')])}`);
  const { page } = editor;
  await editor.node('A').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Disable or enable' }).click();
  await editor.stands('A', 'disabled');
  await page.mouse.click(300, 600, { button: 'right' });
  await page.getByRole('menuitem', { name: 'Add a note' }).click();
  await editor.panel.locator('textarea:focus').fill('Ask the front desk');
  await editor.sees('Ask the front desk', editor.node('Note'));
});

test('a run shows its progress through a reload, an edit marks what is out of date, and a step repeats no fresh effect', async () => {
  const recipient = await startRecipient();
  try {
    const id = await client().save([
      start,
      call('Call', `${recipient.url}/held`),
      set('A', 'a'),
      set('B', '={{ $json.v }}!'),
      set('C', 'c'),
    ]);
    const editor = await visit(`/workflow/${id}`);
    await editor.press('Run workflow');
    await editor.stands('Start', 'ran');
    await editor.node('Call').getByTitle('Running').waitFor();
    await editor.page.reload();
    await editor.node('Call').getByTitle('Running').waitFor();
    await editor.runs(async () => recipient.release());
    await editor.open('A');
    await editor.panel.getByRole('textbox', { name: 'Value' }).fill('changed');
    await editor.stands('A', 'ran, dirty');
    await editor.stands('C', 'ran, stale');
    await editor.node('B').click();
    await editor.runs(() => editor.press('Run step'));
    await editor.sees('changed!', editor.pane('Output'));
    await editor.stands('A', 'ran');
    expect(recipient.calls).toEqual(['/held']);

    await editor.press('Edit the output');
    await editor.dialog.getByRole('textbox').fill('[{"v": 1}');
    await editor.press('Pin');
    await editor.sees('That is not JSON');
    await editor.dialog.getByRole('textbox').fill('[{"v": "typed"}]');
    await editor.press('Pin');
    await editor.saved();
    await editor.page.reload();
    await editor.stands('B', 'ran, pinned');
    await editor.stands('C', 'ran, dirty');
  } finally {
    recipient.close();
  }
});

test('a step in a loop runs up to the chosen pass, and an item shows where it came from', async () => {
  const items = node('Items', 'code', 2, { jsCode: "return ['x', 'y', 'z'].map((id) => ({ json: { id } }))" });
  const workflow = chain([
    start,
    items,
    node('Loop', 'splitInBatches', 3, { batchSize: 1 }),
    set('Body', '={{ $json.id }}{{ $runIndex }}'),
  ]);
  workflow.connections.Loop.main.unshift([]);
  workflow.connections.Body = { main: [[{ node: 'Loop', type: 'main', index: 0 }]] };
  const editor = await visit(`/workflow/${(await client().api('POST', '/workflows', workflow)).body.id}`);
  await editor.open('Body');
  await editor.page.getByLabel('Step to pass').fill('2');
  await editor.runs(() => editor.press('Run step'));
  await editor.sees('y1', editor.pane('Output'));
  await editor.sees(/^y$/, editor.pane('Input'));
  await editor.press(/^Item 1/);
  await editor.sees('Items item 2', editor.pane('Origin'));
  await editor.pane('Output').getByLabel('Run', { exact: true }).selectOption({ index: 0 });
  await editor.sees(/^x$/, editor.pane('Input'));
  await editor.sees('x0', editor.panel.locator('output'));
});

test('samples are taken from production and run together, listening stays on, and unmatched items are counted', async () => {
  const isCreated = {
    leftValue: '={{ $json.body.event }}',
    rightValue: 'created',
    operator: { type: 'string', operation: 'equals' },
  };
  const route = node('Route', 'switch', 3.2, {
    rules: { values: [{ conditions: { combinator: 'and', conditions: [isCreated] } }] },
  });
  const workflow = await client().publish([route, set('Created', 'yes')]);
  for (const event of ['created', 'deleted']) await client().reaches((await workflow.send({ event })).id, 'success');
  const editor = await visit(`/workflow/${workflow.id}`);
  await editor.press('Production counts');
  await editor.sees('1 unmatched', editor.node('Route'));

  await editor.open('Hook');
  await editor.press('Listen and run each request');
  await editor.sees('Listening');
  for (const event of ['first', 'second']) {
    await editor.runs(() => client().post(workflow.path.replace('webhook', 'webhook-test'), { event }));
    await editor.sees(event, editor.pane('Output'));
  }
  await editor.press('Stop');

  await editor.page.getByRole('tab', { name: 'Samples' }).click();
  for (const event of ['created', 'deleted']) {
    await editor.press('From production');
    await editor.press('Take', editor.dialog.locator('.list-row', { hasText: event }));
    await editor.dialog.getByLabel('Name').fill(event);
    await editor.keys('Enter');
    await editor.page.getByRole('dialog', { name: 'Name the sample' }).waitFor({ state: 'detached' });
    await editor.press('Close', editor.dialog);
  }
  await editor.press('Run all');
  await editor.sees('Ended at Created');
  await editor.sees('Ended at Route');
});

test('a draft leaves production alone, publishing shows differences and problems first, and history rolls back', async () => {
  const workflow = await client().publish([set('Answer', 'old')], { responseMode: 'lastNode' });
  const answer = async () => (await workflow.send()).body.v;
  const editor = await visit(`/workflow/${workflow.id}`);
  await editor.open('Answer');
  await editor.panel.getByRole('textbox', { name: 'Value' }).fill('new');
  await editor.press('Add a node after Answer');
  await editor.pick('http request');
  await editor.press('Publish');
  await editor.sees(/HTTP Request: .*url/i, editor.dialog);
  expect(await editor.dialog.getByText(/"url" is required/).count()).toBe(1);
  expect(await editor.dialog.locator('del, ins').allInnerTexts()).toEqual(['old', 'new']);
  expect(await editor.dialog.getByRole('button', { name: 'Publish', exact: true }).isDisabled()).toBe(true);
  expect(await answer()).toBe('old');
  await editor.press('Open', editor.dialog);
  await editor.choose('Node actions', 'Delete');
  await editor.publish();
  expect(await answer()).toBe('new');

  await editor.choose('Workflow actions', 'History');
  await editor.dialog.locator('.versions button').nth(1).click();
  await editor.press('Publish this version');
  await editor.sees('Production now runs that version');
  expect(await answer()).toBe('old');
  expect(JSON.stringify((await stored(workflow.id)).nodes)).toContain('"new"');
});

test('the overview pauses a workflow while its events queue, and changes its limits', async () => {
  const { id } = (await client().api('POST', '/workflows', { ...chain([hook('queued')]), name: 'Queue' })).body;
  await client().api('POST', `/workflows/${id}/publish`);
  const editor = await visit('/overview');
  const row = editor.page.getByRole('row', { name: /^Queue\b/ });
  await editor.press('Pause', row);
  await editor.sees('Paused', row);
  for (let sent = 0; sent < 7; sent++) await client().post('/webhook/queued');
  await row.getByRole('cell', { name: '7', exact: true }).waitFor();
  await editor.press('Flow control of Queue');
  await editor.dialog.getByLabel('Executions at once').fill('2');
  await editor.press('Apply');
  await editor.press('Resume', row);
  await eventually(async () => (await client().executionsOf(id, { status: 'success' })).length === 7);
  expect((await stored(id)).settings).toMatchObject({ concurrencyLimit: 2, paused: false });
});

test('a credential is made from the node that needs it', async () => {
  const id = await client().save([hook('guarded', 'onReceived', { authentication: 'headerAuth' })]);
  const editor = await visit(`/workflow/${id}`);
  await editor.open('Hook');
  await editor.press('New credential');
  await editor.dialog.getByLabel(/^Value/).fill('secret');
  await editor.dialog.getByLabel(/^Name/).first().fill('Door key');
  await editor.dialog.getByLabel(/^Name/).last().fill('x-key');
  await editor.press('Save');
  await eventually(async () => (await stored(id)).nodes[0].credentials);
  await editor.publish();
  expect((await client().post('/webhook/guarded', {}, { 'x-key': 'secret' })).status).toBe(200);
});

test('an OAuth2 credential is connected by way of its provider', async () => {
  await using provider = createServer(({ url }, response) => {
    const { pathname, searchParams: query } = new URL(url!, 'http://127.0.0.1');
    const back = `${query.get('redirect_uri')}?${new URLSearchParams({ code: 'c', state: query.get('state')! }).toString()}`;
    if (pathname === '/authorize') response.writeHead(302, { location: back, connection: 'close' }).end();
    else
      response.writeHead(200, { 'content-type': 'application/json', connection: 'close' }).end('{"access_token":"t"}');
  });
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${provider.address().port}`;
  const editor = await visit('/credentials');
  await editor.press('New credential');
  await editor.dialog.getByLabel('Type', { exact: true }).selectOption({ label: 'OAuth2' });
  const fields = {
    Name: 'Calendar',
    'Auth URL': `${url}/authorize`,
    'Access token URL': `${url}/token`,
    'Client ID': 'id',
  };
  for (const [label, text] of Object.entries(fields)) await editor.dialog.getByLabel(label).first().fill(text);
  await editor.press('Save');
  const [tab] = await Promise.all([
    editor.page.context().waitForEvent('page'),
    editor.page.getByRole('link', { name: 'Sign in with the provider' }).click(),
  ]);
  await editor.sees(/connected/i, tab);
  provider.closeAllConnections();
});

test('a step forgets results whose execution is gone, and says so', async () => {
  const id = await client().save([start, set('A', 'a')]);
  const editor = await visit(`/workflow/${id}`);
  await editor.runs(() => editor.press('Run workflow'));
  const execution = await eventually(async () => (await client().executionsOf(id, { status: 'success' }))[0]);
  await client().api('DELETE', `/executions/${execution.id}`);
  await editor.open('A');
  await editor.runs(() => editor.press('Run step'));
  await editor.sees('no longer stored');
  await editor.runs(() => editor.press('Run step'));
  await editor.stands('A', 'ran');
});

test('a node that still lacks parameters offers its credential, and its pick lists say what they need', async () => {
  const editor = await visit(`/workflow/${await client().save([start, node('Rows', 'postgres', 2.6)])}`);
  await editor.open('Rows');
  await editor.panel.getByRole('combobox', { name: /credential$/ }).waitFor();
  await editor.press('Choose Table from a list');
  await editor.sees(/credential/, editor.dialog.getByRole('alert'));
});
