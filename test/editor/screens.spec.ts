import { createRequire } from 'node:module';
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { node } from '../harness/workflows.ts';
import type { Editor } from './editor.ts';
import { editorSuite } from './suite.ts';

// Every screen, empty and full. With SCREENSHOTS set to a folder, each is saved there in both themes and two sizes.

const { visit, client } = editorSuite();

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const ROUTER = 'clinicRouter0001';
const SIZES = [
  { width: 1920, height: 1080 },
  { width: 1280, height: 800 },
];

/** Only colours differ between the themes, so the other rules are checked once. */
async function look({ page }: Editor, screen: string): Promise<void> {
  await page.locator('.loading').first().waitFor({ state: 'detached' });
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(AXE);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const options = { resultTypes: ['violations'], runOnly: colorScheme === 'dark' ? ['color-contrast'] : undefined };
    const { violations } = await page.evaluate<{ violations }>(`axe.run(${JSON.stringify(options)})`);
    const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    found.push(
      ...grave.map(
        ({ id, nodes: [{ html, failureSummary }] }) => `${screen}, ${colorScheme}: ${id} ${html} ${failureSummary}`,
      ),
    );
    for (const size of process.env.SCREENSHOTS ? SIZES : []) {
      await page.setViewportSize(size);
      // The canvas takes some frames to fit the new size.
      for (let frame = 0; frame < 4; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${screen} ${colorScheme} ${size.width}.png` });
    }
  }
}

const found: string[] = [];

function screens(name: string, walk: () => Promise<void>): void {
  test(`axe finds nothing serious in ${name}`, async () => {
    await walk();
    expect(found.splice(0)).toEqual([]);
  });
}

async function lookAtPages(editor: Editor, state: string, names: string[]): Promise<void> {
  for (const name of names) {
    await editor.page.getByRole('navigation').getByRole('link', { name }).click();
    await editor.page.getByRole('heading', { name, level: 1 }).waitFor();
    await look(editor, `${name} ${state}`);
  }
}

async function lookAtDialog(editor: Editor, screen: string, open: Promise<void>): Promise<void> {
  await open;
  await editor.dialog.waitFor();
  await look(editor, screen);
  await editor.press('Close', editor.dialog);
}

screens('the empty pages', async () => {
  const stranger = await visit('/', null);
  await stranger.sees('There is no account yet');
  await look(stranger, 'sign-in');
  const editor = await visit('/workflow/new');
  await editor.sees('Start with a trigger');
  await look(editor, 'canvas empty');
  await lookAtDialog(editor, 'node types', editor.press('Add the first node'));
  await lookAtPages(editor, 'empty', ['Executions', 'Overview', 'Credentials', 'Variables', 'API keys']);
  await editor.page.route('**/api/v1/workflows?*', (route) => route.fulfill({ json: { data: [], nextCursor: null } }));
  await editor.page.goto('/');
  await editor.sees('No workflows yet');
  await look(editor, 'Workflows empty');
});

screens('the full pages and an execution', async () => {
  const api = client();
  await api.api('POST', '/variables', { key: 'clinicName', value: 'Riverside' });
  await api.api('POST', '/credentials', { name: 'Task board', type: 'httpBearerAuth', data: { token: 'secret' } });
  const collections = ['appointments', 'members', 'appointments', 'invoices', 'appointments'];
  const send = (index: number) =>
    api.post('/webhook/clinic', {
      collection: collections[index % 5],
      _event: 'created',
      id: `a${index}`,
      member: { email: 'ada@example.com' },
    });
  const sent = await Promise.all(Array.from({ length: 60 }, (_, index) => send(index)));
  await api.reaches(sent[58]!.id, 'error');

  const editor = await visit('/api-keys');
  await editor.press('New API key');
  await editor.dialog.getByLabel('Label').fill('Deploy script');
  await look(editor, 'new key');
  await editor.press('Create');
  await lookAtDialog(editor, 'key made', editor.sees('Copy it now'));
  await lookAtPages(editor, 'full', ['API keys', 'Workflows', 'Variables', 'Users', 'Credentials']);
  await editor.press('New credential');
  await editor.dialog.getByLabel('Type').selectOption({ label: 'OAuth2' });
  await lookAtDialog(editor, 'new credential', editor.sees('Client ID'));
  await lookAtPages(editor, 'full', ['Overview']);
  await lookAtDialog(editor, 'flow control', editor.press('Flow control of Clinic: router'));
  await lookAtPages(editor, 'full', ['Executions']);
  await editor.page.getByRole('tab', { name: 'Failures by cause' }).click();
  await look(editor, 'failures');
  await lookAtDialog(editor, 'bulk retry', editor.press('Retry all'));
  await editor.page.goto(`/workflow/${ROUTER}/executions/${sent[0]!.id}`);
  await editor.press(/^Confirm/);
  await editor.sees('reception', editor.pane('Output'));
  await look(editor, 'execution');
  await editor.page.goto(`/workflow/${ROUTER}/executions/${sent[3]!.id}`);
  await editor.sees('invoices', editor.pane('Output'));
  await look(editor, 'execution failed');
});

screens('the workbench', async () => {
  const editor = await visit(`/workflow/${ROUTER}`);
  await editor.runs(() => editor.press('Run workflow'));
  await look(editor, 'canvas');
  await editor.open('By collection');
  await editor.sees(/^Holds$/);
  await look(editor, 'node');
  await editor.panel.getByRole('textbox', { name: 'Right value' }).first().fill('visits');
  await editor.page.getByRole('tab', { name: 'Settings' }).click();
  await editor.press(/^Item 1/);
  await editor.sees('Clinic event', editor.pane('Origin'));
  await look(editor, 'settings and origin');
  await editor.press('Publish');
  await editor.press('Replay recent events');
  await lookAtDialog(editor, 'publish', editor.sees(/^Replayed/));
  await lookAtDialog(editor, 'history', editor.choose('Workflow actions', 'History'));
  await lookAtDialog(editor, 'workflow settings', editor.choose('Workflow actions', 'Settings'));
  await lookAtDialog(editor, 'keys', editor.choose('Workflow actions', 'Keys'));

  await editor.keys('Escape', '1');
  await editor.open('Clinic event');
  await editor.press('Listen and run each request');
  await editor.sees('Listening');
  await look(editor, 'listening');
  await lookAtDialog(editor, 'request', editor.press('Send a request'));
  await editor.press('Stop');
  await editor.page.getByRole('tab', { name: 'Samples' }).click();
  await editor.press('New');
  await editor.dialog.getByLabel('Name').fill('Created');
  await editor.press('Save', editor.dialog);
  await editor.press('Production counts');
  await editor.press('Run log');
  await editor.sees(/Of the last/);
  await look(editor, 'samples, log and counts');

  const jsCode =
    "// One task for each visit\nconsole.log('visits', 2);\nreturn [1, 2].map((n) => ({ json: { visit: n, urgent: n > 1 } }));";
  const id = await client().save([
    node('Start', 'manualTrigger', 1),
    node('Plan', 'code', 2, { jsCode }),
    node('To file', 'convertToFile', 1.1, { operation: 'csv' }),
    node('Notify', 'httpRequest', 4.2, { url: 'https://tasks.example.com', method: 'POST' }, { disabled: true }),
    { name: 'Agent', type: 'community.agent', typeVersion: 1, parameters: { prompt: 'Hello' } },
  ]);
  await editor.page.goto(`/workflow/${id}`);
  await editor.open('To file');
  await editor.runs(() => editor.press('Run step'));
  await editor.pane('Output').getByRole('tab', { name: 'Files' }).click();
  await look(editor, 'files');
  await editor.press('Preview');
  await lookAtDialog(editor, 'file preview', editor.sees('visit,urgent'));
  await editor.node('Plan').click();
  await editor.sees('visits 2', editor.pane('Output'));
  await look(editor, 'code');
  for (const name of ['Notify', 'Agent']) {
    await editor.node(name).click();
    await look(editor, name);
  }
  await editor.press(/^\d+ findings?$/);
  await look(editor, 'findings');
});
