import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Browser } from 'playwright-core';
import { openBrowser } from '../harness/browser.ts';
import { Client, outputOf } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { node } from '../harness/workflows.ts';
import { choices, ending, field, nextPage, publishForm, trigger } from './forms.ts';

const instance = sharedInstance(EMBEDDED);
let client: Client;
let browser: Browser;
beforeAll(async () => {
  client = new Client(instance().url);
  browser = await openBrowser();
});
afterAll(() => browser?.close());

const upload = { name: 'résumé.txt', mimeType: 'text/plain', buffer: Buffer.from('Ten years of looms') };

test('a person fills in two pages with an upload, mends a mistake, and sees the ending', async () => {
  const { id, url } = await publishForm(client, [
    trigger(
      [
        field('Name', 'text', { requiredField: true }),
        field('Email', 'email', { placeholder: 'you@example.com' }),
        field('Team', 'dropdown', choices('Engines', 'Looms')),
        field('Days', 'checkbox', { ...choices('Monday', 'Friday'), requiredField: true }),
        field('Start', 'date'),
        field('Why us?', 'textarea'),
      ],
      { formDescription: 'It takes <b>two minutes</b>.' },
    ),
    nextPage('Second', [field('CV', 'file', { multipleFiles: false, acceptFileTypes: '.txt' })], {
      options: { formTitle: '=Hello {{ $json.Name }}', formDescription: '=For {{ $json.Name }}' },
    }),
    node('Read', 'extractFromFile', 1, { operation: 'text', binaryPropertyName: 'CV' }),
    ending({ completionTitle: 'All done', completionMessage: '=We read: {{ $json.data }}' }),
  ]);
  const name = 'Ada "<script>document.title = 1</script>';
  const page = await browser.newPage();
  await page.goto(`${url}?Team=Looms`);
  await page.getByLabel('Name').fill(name);
  await page.getByRole('button', { name: 'Submit' }).click();
  expect(await page.getByRole('alert').innerText()).toContain('“Days” is required');
  expect(await page.getByLabel('Name').inputValue()).toBe(name);
  await page.getByRole('group', { name: 'Days' }).getByLabel('Friday').check();
  await page.getByRole('button', { name: 'Submit' }).click();

  await page.getByLabel('CV').setInputFiles(upload);
  expect(await page.getByRole('heading').innerText()).toBe(`Hello ${name}`);
  expect(await page.locator('script').count()).toBe(0);
  await page.getByRole('button', { name: 'Submit' }).click();
  await page.getByText('We read: Ten years of looms').waitFor();

  const executions = await client.executionsOf(id);
  expect(executions).toHaveLength(1);
  const execution = await client.reaches(executions[0].id, 'success');
  expect(outputOf(execution, 'First')).toMatchObject([{ Name: name, Team: 'Looms', Days: ['Friday'] }]);
  expect(outputOf(execution, 'Second')[0].CV).toEqual({ filename: 'résumé.txt', mimetype: 'text/plain', size: 18 });
  await page.reload();
  expect(await page.getByRole('heading').innerText()).toBe('All done');
});

test('an ending hands over a file', async () => {
  const { url } = await publishForm(client, [
    trigger([field('data', 'file')]),
    ending({ respondWith: 'returnBinary' }),
  ]);
  const page = await browser.newPage();
  await page.goto(url);
  await page.getByLabel('data').setInputFiles(upload);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Submit').click()]);
  expect(download.suggestedFilename()).toBe(upload.name);
  expect(await readFile(await download.path(), 'utf8')).toBe('Ten years of looms');
});
