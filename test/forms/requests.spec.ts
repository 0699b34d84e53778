import { beforeAll, expect, test } from '@jest/globals';
import { Client, outputOf } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { fail, node, set } from '../harness/workflows.ts';
import { choices, ending, field, nextPage, publishForm, submit, trigger } from './forms.ts';

const instance = sharedInstance(EMBEDDED);
let client: Client;
beforeAll(() => void (client = new Client(instance().url)));

const BROWSER = { accept: 'text/html' };
const file = (name: string) => new File(['hi'], name, { type: 'text/plain' });
const idOf = (response: Response) => response.headers.get('x-millrace-execution-id')!;
const open = async (url: string) => (await fetch(url, { headers: BROWSER })).text();
const bodyOf = async (response: Response | Promise<Response>) => JSON.parse(await (await response).text());
const one = (more = {}, version = 2.2) => trigger([field('A')], more, version);

test('each type of field gives its value', async () => {
  const fields = [
    field('Text', 'text', { fieldName: 'text' }),
    field('Number', 'number'),
    field('Long', 'number'),
    field('Blank', 'number'),
    field('Day', 'date', { formatDate: 'dd/mm/yyyy' }),
    field('Several', 'checkbox', choices('a', 'b')),
    field('One', 'radio', choices('a', 'b')),
    field('My file!', 'file'),
    { fieldType: 'hiddenField', fieldName: 'hidden', fieldValue: 'h' },
    { fieldType: 'html', html: '<hr>' },
    field('Number'),
  ];
  const { url } = await publishForm(client, [trigger(fields, {}, 2.5)], { timezone: 'Asia/Tokyo' });
  const files = [file('a.txt'), file('b.txt')];
  const response = await submit(`${url}?q=1`, [
    ' x ',
    '1.5',
    '12345678901234567890',
    '',
    '2024-03-09',
    '["a","b"]',
    '["b"]',
    files,
  ]);
  expect(await response.json()).toEqual({ status: 200 });
  const [item] = (await client.reaches(idOf(response), 'success')).data.resultData.runData.First[0].data.main[0];
  expect(item.json).toEqual({
    text: 'x',
    Number: 1.5,
    Long: '12345678901234567890',
    Blank: null,
    Day: '09/03/2024',
    Several: ['a', 'b'],
    One: 'b',
    'My file!': files.map(({ name }) => ({ filename: name, mimetype: 'text/plain', size: 2 })),
    hidden: 'h',
    Number_: null,
    submittedAt: expect.stringMatching(/\+09:00$/),
    formMode: 'production',
    formQueryParameters: { q: '1' },
  });
  expect(Object.keys(item.binary)).toEqual(['My_file__0', 'My_file__1']);
});

test.each([
  ['text', { requiredField: true }, ' ', 'is required'],
  ['email', {}, 'ada', 'must be an email address'],
  ['number', {}, '0x10', 'must be a number'],
  ['date', {}, '2024-02-30', 'must be a date'],
  ['dropdown', choices('a'), 'b', 'must be among the choices'],
  ['radio', choices('a', 'b'), ['a', 'b'], 'takes only one answer'],
  ['checkbox', { ...choices('a', 'b'), limitSelection: 'exact', numberOfSelections: 2 }, ['a', 'a'], 'needs exactly 2'],
  ['file', { acceptFileTypes: 'pdf, image/*' }, file('a.txt'), 'takes only .pdf, image/* files'],
  ['file', { multipleFiles: false }, [file('a.txt'), file('b.txt')], 'takes only one file'],
])('a bad %s answer is refused by name, and starts nothing', async (type, more, answer, problem) => {
  const { id, url } = await publishForm(client, [trigger([field('Mine', type, more)])]);
  const response = await submit(url, [answer]);
  expect([response.status, (await bodyOf(response)).message]).toEqual([
    422,
    expect.stringContaining(`“Mine” ${problem}`),
  ]);
  expect(await client.executionsOf(id)).toEqual([]);
});

test('each version has its URL, and a webhook may have the same path', async () => {
  await publishForm(client, [one({ path: 'same' }, 1)]);
  await publishForm(client, [one({ path: 'same' }, 2.1)]);
  await publishForm(client, [one({ options: { path: 'other' } })]);
  await publishForm(client, [node('Hook', 'webhook', 2, { path: 'same' })]);
  for (const path of ['webhook/same/n8n-form', 'form/same', 'form/other'])
    expect(await open(`${client.url}/${path}`)).toContain('<form');
  expect(await open(`${client.url}/form/none`)).toContain('<h1>This form is not available');
  await expect(publishForm(client, [one({ path: 'same' }, 2)])).rejects.toThrow('already serves GET /form/same');
  await expect(publishForm(client, [one({ formTitle: '={{ 1 }}' })])).rejects.toThrow(
    /formTitle.* cannot be an expression/,
  );
});

test('nothing that an author or a URL gives can act in the page', async () => {
  const html = '<b onclick="x()">kept</b><script>x()</script><a href="javascript:x()">link</a><input name="field-0">';
  const fields = [field('<i>A'), { fieldType: 'html', html }];
  const { url } = await publishForm(client, [trigger(fields, { options: { customCss: '</style><script>' } })]);
  const response = await fetch(`${url}?${new URLSearchParams({ '<i>A': '"><u>' }).toString()}`);
  const page = await response.text();
  expect(page).toContain('<div class="field"><b>kept</b><a>link</a></div>');
  expect(page).toContain('value="&#34;&#62;&#60;u&#62;"');
  expect(page.slice(page.indexOf('</style>'))).not.toMatch(/<script|<i>/);
  expect(response.headers.get('content-security-policy')).toContain("default-src 'none'");
});

test('a login guards both the page and its answers', async () => {
  const data = { user: 'ada', password: 'secret' };
  const { id } = (await client.api('POST', '/credentials', { name: 'Login', type: 'httpBasicAuth', data })).body;
  const credentials = { httpBasicAuth: { id, name: 'Login' } };
  const { url } = await publishForm(client, [trigger([], { authentication: 'basicAuth' }, 2.2, { credentials })]);
  expect((await fetch(url, { headers: BROWSER })).headers.get('www-authenticate')).toContain('Basic');
  expect((await submit(url, ['a'])).status).toBe(401);
  expect((await submit(url, ['a'], { authorization: `Basic ${btoa('ada:secret')}` })).status).toBe(200);
  const closed = await publishForm(client, [one({ options: { ipWhitelist: '192.0.2.1' } })]);
  expect((await fetch(closed.url)).status).toBe(403);
});

test('each response mode gives a browser its page', async () => {
  const respond = (more) => node('Respond', 'respondToWebhook', 1.1, more);
  const after = (values) => ({ options: { respondWithOptions: { values } } });
  const byNode = one({ responseMode: 'responseNode' }, 2.1);
  for (const [nodes, status, shown] of [
    [[one(after({ formSubmittedText: 'Got it' }))], 200, 'Got it'],
    [[one(after({ respondWith: 'redirect', redirectUrl: 'example.com' }))], 303, 'https://example.com/'],
    [[one({ responseMode: 'lastNode' }), set('Set', 'a')], 200, 'Thank you'],
    [[one({ responseMode: 'lastNode' }), fail()], 500, 'Something went wrong'],
    [
      [byNode, respond({ respondWith: 'redirect', redirectURL: 'https://example.com/a' })],
      303,
      'https://example.com/a',
    ],
    [[byNode, respond({ respondWith: 'json', responseBody: '{"formSubmittedText":"Mine"}' })], 200, '>Mine<'],
  ] as const) {
    const response = await submit((await publishForm(client, [...nodes])).url, ['a'], BROWSER);
    expect([response.status, response.headers.get('location') ?? (await response.text())]).toEqual([
      status,
      expect.stringContaining(shown),
    ]);
  }
});

test('a second click starts no second execution', async () => {
  const { url } = await publishForm(client, [one()]);
  const click = async (answer) =>
    idOf(await fetch(url, { method: 'POST', body: new URLSearchParams({ showing: 's', 'field-0': answer }) }));
  const [first, again, other] = [await click('a'), await click('a'), await click('b')];
  expect([again === first, other === first]).toEqual([true, false]);
});

test('later pages need the signature, and answers to one page never land in the next', async () => {
  const third = node('Third', 'form', 1, { defineForm: 'json', jsonOutput: '=[{"fieldLabel": "{{ $json.B }}"}]' });
  const large = ending({ respondWith: 'showText', responseText: `={{ 'x'.repeat(100000) }}` });
  const { url } = await publishForm(client, [one(), nextPage('Second', [field('B')]), third, large]);
  const { formWaitingUrl } = await bodyOf(submit(url, ['a']));
  expect((await fetch(formWaitingUrl.split('?')[0])).status).toBe(401);
  const page = await open(formWaitingUrl);
  expect(page).toContain('<h1>Apply');
  const action = new URL(/action="(.*?)"/.exec(page)![1].replace('&#38;', '&'), formWaitingUrl).href;
  expect((await submit(formWaitingUrl.replace('form-', 'webhook-'), ['b'])).status).toBe(409);
  expect((await submit(action, ['b'])).status).toBe(200);
  expect((await submit(action, ['b'])).status).toBe(409);
  const response = await submit(formWaitingUrl, ['c']);
  const last = await fetch(formWaitingUrl);
  expect([(await last.text()).length, last.headers.get('content-security-policy')]).toEqual([
    100_000,
    expect.stringContaining('sandbox'),
  ]);
  expect(outputOf(await client.reaches(idOf(response), 'success'), 'End')).toMatchObject([{ b: 'c' }]);
});

test("a Wait's form is for whoever gets its URL, and not for the first sender", async () => {
  const wait = node('Wait', 'wait', 1.1, {
    resume: 'form',
    formTitle: '=Approve {{ $json.v.length > 0 }}',
    formFields: { values: [field('Verdict')] },
  });
  const { url } = await publishForm(client, [one(), set('Link', '={{ $execution.resumeFormUrl }}'), wait]);
  const response = await submit(url, ['a']);
  expect(await response.json()).toEqual({ status: 200 });
  const [{ v: link }] = outputOf(await client.reaches(idOf(response), 'waiting'), 'Link');
  expect(await open(link)).toContain('Approve true');
  expect(await (await submit(link, ['yes'], BROWSER)).text()).toContain('Thank you');
  expect(outputOf(await client.reaches(idOf(response), 'success'), 'Wait')).toMatchObject([{ Verdict: 'yes' }]);
});

test('a page that nobody fills in gives up at its limit, and a failure is shown', async () => {
  const limited = nextPage('Second', [field('B')], { limitWaitTime: true, resumeAmount: 0.2, resumeUnit: 'seconds' });
  const response = await submit((await publishForm(client, [one(), limited, fail()])).url, ['a']);
  expect(outputOf(await client.reaches(idOf(response), 'error'), 'Second')).toMatchObject([{ A: 'a' }]);
  expect(await open((await bodyOf(response)).formWaitingUrl)).toContain('has failed');
});
