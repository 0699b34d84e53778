import { expect, test } from '@jest/globals';
import { eventually } from '../harness/client.ts';
import { called, chain, node, set, subWorkflow } from '../harness/workflows.ts';
import { type Editor, PASSWORD } from './editor.ts';
import { editorSuite } from './suite.ts';

const { instance, visit, client } = editorSuite();

const stored = async (id: string) => (await client().api('GET', `/workflows/${id}`)).body;
const storedValue = async (id: string) => (await stored(id)).nodes[1].parameters.assignments.assignments[0].value;
const field = ({ panel }: Editor) => panel.getByRole('textbox', { name: 'Value' });

async function openValue(id?: string, role?: string) {
  id ??= await client().save([called(), set('A', 'first')]);
  const editor = await visit(`/workflow/${id}`, role);
  await editor.open('A');
  await field(editor).waitFor();
  return { id, editor };
}

test('pasted text that is no workflow gets a plain message, and an unknown node is shown and kept', async () => {
  const { id, editor } = await openValue();
  await editor.paste('Dear team, see you at nine');
  await editor.sees('That is not a workflow: it is not JSON');
  const unknown = {
    name: 'Agent',
    type: 'community.agent',
    typeVersion: 7,
    parameters: { deep: { list: [1, null] } },
    own: 'kept',
  };
  await editor.paste(JSON.stringify(chain([unknown])));
  await editor.sees('Unknown type', editor.node('Agent'));
  await editor.open('Agent');
  await editor.sees('Millrace has no node of the type');
  await editor.saved();
  expect((await stored(id)).nodes).toMatchObject([{ name: 'Called' }, { name: 'A' }, unknown]);
});

test('an edit outlasts a lost connection, and a tab that is closed meanwhile', async () => {
  const { id, editor } = await openValue();
  const context = editor.page.context();
  await context.setOffline(true);
  await field(editor).fill('offline');
  await editor.sees('The server cannot be reached');
  await context.setOffline(false);
  await editor.saved();
  expect(await storedValue(id)).toBe('offline');

  await context.setOffline(true);
  await field(editor).fill('closed');
  await editor.page.goto('about:blank');
  await context.setOffline(false);
  await editor.page.goto(`/workflow/${id}`);
  await editor.sees('Edits that had not been saved are back');
  await eventually(async () => (await storedValue(id)) === 'closed');
});

test('an expired sign-in asks for the password, and loses no edit', async () => {
  const { id, editor } = await openValue();
  await editor.page.context().clearCookies();
  await field(editor).fill('expired');
  await editor.sees('Your sign-in has expired');
  await editor.dialog.getByLabel('Password').fill(PASSWORD);
  await editor.keys('Enter');
  await editor.saved();
  expect(await storedValue(id)).toBe('expired');
});

test("a second editor's changes are never overwritten silently, and a pause is no conflict", async () => {
  const { id, editor: first } = await openValue();
  const { editor: second } = await openValue(id, 'editor');
  await client().api('POST', `/workflows/${id}/pause`);
  await field(first).fill('of the first');
  await eventually(async () => (await storedValue(id)) === 'of the first');
  await field(second).fill('of the second');
  await second.sees('Someone else has changed this workflow');
  await second.page.reload();
  await second.press('Compare and choose');
  expect(await second.dialog.locator('del, ins').allInnerTexts()).toEqual(['of the first', 'of the second']);
  expect(await storedValue(id)).toBe('of the first');
  await second.press('Overwrite theirs');
  await second.saved();
  expect([await storedValue(id), (await stored(id)).settings.paused]).toEqual(['of the second', true]);
});

test('a saved draft of an unpublished sub-workflow does not reach production', async () => {
  const { id, editor } = await openValue();
  const caller = await client().publish([subWorkflow('Sub', id)], { responseMode: 'lastNode' });
  await field(editor).fill('edited');
  await eventually(async () => (await storedValue(id)) === 'edited');
  expect((await caller.send()).body.v).toBe('first');
  await editor.page.goto(`/workflow/${caller.id}`);
  await editor.publish();
  expect((await caller.send()).body.v).toBe('edited');
});

test('names, notes, payloads, errors and files stay text', async () => {
  const markup = '<b id="live">bold</b>';
  const jsCode = `console.log($json.text); return [{ json: { [$json.text]: $json.text }, binary: { data: { data: btoa($json.text), mimeType: 'text/html', fileName: $json.text } } }]`;
  const workflow = chain([
    node('Start', 'manualTrigger', 1),
    node(markup, 'code', 2, { jsCode }),
    node('Fail', 'stopAndError', 1, { errorMessage: markup }),
  ]);
  const note = {
    ...node('Note', 'stickyNote', 1, {
      content: `# Title\n${markup}\n\n[link](javascript:void(0)) ![image](/picture.png)`,
    }),
    position: [0, -220],
  };
  const body = {
    ...workflow,
    name: markup,
    nodes: [...workflow.nodes, note],
    pinData: { Start: [{ json: { text: markup } }] },
  };
  const editor = await visit(`/workflow/${(await client().api('POST', '/workflows', body)).body.id}`);
  const staysText = async () => expect(await editor.page.locator('#live, .note a, .note img, iframe').count()).toBe(0);
  await editor.runs(() => editor.press('Run workflow'));
  await editor.sees(markup, editor.pane('Output').getByRole('alert'));
  await editor.sees(markup, editor.node('Note'));
  await staysText();
  await editor.node(markup).click();
  await editor.pane('Output').getByRole('tab', { name: 'Files' }).click();
  await editor.press('Preview');
  await editor.sees(markup, editor.dialog.locator('pre'));
  await staysText();
});

test('a viewer sees everything, and can change nothing', async () => {
  const { id, editor } = await openValue(undefined, 'viewer');
  const before = await stored(id);
  expect(await field(editor).isDisabled()).toBe(true);
  await editor.keys('Escape', 'd', 'Delete', 'Alt+ArrowDown', 'Control+Enter', 'Control+s', 'n');
  await editor.paste(JSON.stringify(chain([set('B', 'b')])));
  await editor.stands('A');
  expect(await editor.page.getByRole('button', { name: /Publish|Run workflow|Add/ }).count()).toBe(0);
  const change = { headers: { 'x-requested-with': 'test' }, data: chain([called()]) };
  expect((await editor.page.request.put(`/api/v1/workflows/${id}`, change)).status()).toBe(403);
  expect(await stored(id)).toEqual(before);
});

test('the first load of a canvas is under 500 kB and 20 requests, all to the gateway, under a strict policy', async () => {
  const { page } = await visit('about:blank');
  const requests: Promise<{ url: string; bytes: number }>[] = [];
  page.on('requestfinished', (request) =>
    requests.push(
      request
        .sizes()
        .then((sizes) => ({ url: request.url(), bytes: sizes.responseBodySize + sizes.responseHeadersSize })),
    ),
  );
  const answer = await page.goto('/workflow/clinicRouter0001', { waitUntil: 'networkidle' });
  await page.getByRole('button', { name: 'Run workflow' }).waitFor();
  const loaded = await Promise.all(requests);
  expect(loaded.filter(({ url }) => !url.startsWith(instance().url))).toEqual([]);
  expect(loaded.length).toBeLessThan(20);
  expect(loaded.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(500_000);
  expect(answer!.headers()['content-security-policy']).toMatch(/^default-src 'none'; script-src 'nonce-(?!.*unsafe)/);
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: 'Strict' }]);
});
