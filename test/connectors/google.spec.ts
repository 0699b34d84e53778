import { beforeEach, describe, expect, test } from '@jest/globals';
import { simpleParser } from 'mailparser';
import { call, node } from '../harness/workflows.ts';
import { refusal, startGoogle } from './fakes/google.ts';
import { mailText } from './mailboxes.ts';
import { CONTINUE, EVERY_SECOND, jsonOf, locator, sharedRig, sharedServer } from './rig.ts';

const rig = sharedRig();
const google = sharedServer(startGoogle);

beforeEach(() => {
  const rows = [['id', 'name', 'city'], [1, 'Ada', 'London'], [], [2, 'Bob'], [3, 'Cy', 'London']];
  Object.assign(google().state, { rows, columnCount: 3, messages: [] });
  google().calls.length = 0;
});

describe('Google Sheets', () => {
  const place = {
    documentId: locator('https://docs.google.com/spreadsheets/d/doc/edit#gid=0', 'url'),
    sheetName: locator('gid=0', 'list'),
  };
  const sheet = async (parameters, version = 4.7, settings = {}) =>
    node(
      'Sheet',
      'googleSheets',
      version,
      { ...place, ...parameters },
      { ...(await rig.credential('googleSheetsOAuth2Api', google().oauth2)), ...settings },
    );
  const mapping = (value, matchingColumns = ['id']) => ({
    columns: { mappingMode: value ? 'defineBelow' : 'autoMapInputData', value, matchingColumns },
  });
  const filters = (...pairs) => ({
    filtersUI: { values: pairs.map(([lookupColumn, lookupValue]) => ({ lookupColumn, lookupValue })) },
  });
  const numbersOf = async (given, rows?: object[]) =>
    (await rig.run(await given, rows)).rows.map(({ row_number: number }) => number);

  test('rows have their number, and filters choose among them for each item', async () => {
    expect((await rig.run(await sheet({}))).rows).toEqual([
      { row_number: 2, id: 1, name: 'Ada', city: 'London' },
      { row_number: 4, id: 2, name: 'Bob', city: '' },
      { row_number: 5, id: 3, name: 'Cy', city: 'London' },
    ]);
    const both = filters(['city', 'London'], ['id', '={{ $json.id }}']);
    expect(await numbersOf(sheet(both), [{ id: 3 }, { id: 2 }, { id: '1' }])).toEqual([5, 2]);
    expect(
      await numbersOf(sheet({ ...both, options: { returnAllMatches: 'returnAllMatches' } }, 4.1), [
        { id: 2 },
        { id: 2 },
      ]),
    ).toEqual([2, 4, 5]);
    expect(await numbersOf(sheet({ ...filters(['city', 'London']), options: { returnFirstMatch: true } }))).toEqual([
      2,
    ]);
  });

  test('500 items are appended in one call, and a new field gets a column', async () => {
    const rows = Array.from({ length: 500 }, (_, n) => ({ name: `n${n}`, id: n + 10, note: 'x' }));
    expect((await rig.run(await sheet({ operation: 'append', ...mapping() }), rows)).rows).toEqual(rows);
    expect([google().state.rows[0], google().state.rows.at(-1)]).toEqual([
      ['id', 'name', 'city', 'note'],
      [509, 'n499', '', 'x'],
    ]);
    expect(google().calls.filter(({ path }) => path.endsWith(':append'))).toHaveLength(1);
  });

  test("an event's text stays text, and the author's formula stays a formula", async () => {
    const texts = [
      '=IMPORTXML("https://example.com", "//a")',
      '+4917012345',
      '@a',
      '-2+3',
      "'quoted",
      '12345678901234567890',
      '007',
    ];
    const formulas = await sheet(
      {
        operation: 'append',
        ...mapping({ id: '==ROW()', name: '={{ $json.text }}', city: '==IMAGE("{{ $json.url }}")' }),
      },
      4.7,
      CONTINUE,
    );
    const { rows } = await rig.run(formulas, [
      ...texts.map((text) => ({ text, url: 'a.png' })),
      { url: '")&IMPORTXML("x' },
    ]);
    expect(google().state.rows.slice(5)).toEqual(
      texts.map((text) => [{ formula: '=ROW()' }, text, { formula: '=IMAGE("a.png")' }]),
    );
    expect(rows.at(-1).error).toMatch(/An expression in a formula/);
  });

  test('an update changes only the mapped cells, and an item without a match is appended once', async () => {
    const update = await sheet({
      operation: 'update',
      ...mapping({ row_number: '={{ $json.n }}', city: 'Paris' }, ['row_number']),
    });
    expect((await rig.run(update, [{ n: 99 }])).rows).toEqual([]);
    expect((await rig.run(update, [{ n: 4 }])).rows).toEqual([{ row_number: 4, city: 'Paris' }]);
    await rig.run(await sheet({ operation: 'appendOrUpdate', ...mapping() }), [
      { id: 1, name: 'Ann' },
      { id: 4, name: 'Di' },
      { id: 4, city: 'Rome' },
    ]);
    expect(google().state.rows.slice(1)).toEqual([
      [1, 'Ann', 'London'],
      [],
      [2, 'Bob', 'Paris'],
      [3, 'Cy', 'London'],
      [4, 'Di', 'Rome'],
    ]);
  });

  test('a missing document, sheet or column is named', async () => {
    const errorOf = async (parameters) => (await rig.run(await sheet(parameters))).error;
    expect(await errorOf({ documentId: locator('other', 'id') })).toBe('Requested entity was not found.');
    expect(await errorOf({ sheetName: locator('Other') })).toMatch(/no sheet "Other".*Ada's list/);
    expect(await errorOf(filters(['age', '1']))).toMatch(/no column "age".*id, name, city/);
    expect(await errorOf({ operation: 'append', columns: { value: { id: 1 }, schema: [{ id: 'age' }] } })).toMatch(
      /no column "age"/,
    );
  });

  test('a retry waits as long as Google asks', async () => {
    google().interruptions.push(refusal(429, 'Quota exceeded', { 'retry-after': '7200' }));
    const id = await rig.start(await sheet({}, 4.7, { retryOnFail: true }));
    const { waitTill } = await rig.client.reaches(id, 'waiting');
    expect(Date.parse(waitTill) - Date.now()).toBeGreaterThan(3_000_000);
  });

  test('a service account gets one token for its scopes, in HTTP Request too', async () => {
    const account = await rig.credential('googleApi', { ...google().serviceAccount, scopes: 'a, b' });
    expect(
      await numbersOf(node('Sheet', 'googleSheets', 4.7, { ...place, authentication: 'serviceAccount' }, account)),
    ).toEqual([2, 4, 5]);
    const request = call('Call', `${google().url}/drive/v3/files`, {
      authentication: 'predefinedCredentialType',
      nodeCredentialType: 'googleApi',
    });
    expect((await rig.run({ ...request, ...account })).rows[0].files).toHaveLength(1);
    expect(google().state.assertions).toMatchObject([
      { iss: 'robot@example.com', scope: expect.stringContaining('/spreadsheets') },
      { scope: 'a b' },
    ]);
  });

  test('the editor is offered documents, sheets and columns', async () => {
    const given = await sheet({});
    expect(await rig.pickList({ ...given, parameters: {} }, 'documentId')).toEqual([
      { name: 'Contacts', value: 'doc' },
    ]);
    expect(await rig.pickList(given, 'sheetName')).toEqual([{ name: "Ada's list", value: '0' }]);
    expect(await rig.pickList(given, 'columns')).toHaveLength(3);
  });

  test('the trigger gives nothing at first, then what was added or changed, also while it was unpublished', async () => {
    const account = await rig.credential('googleSheetsTriggerOAuth2Api', google().oauth2);
    const watch = (event) =>
      rig.publish(node('Rows', 'googleSheetsTrigger', 1, { ...place, ...EVERY_SECOND, event }, account));
    const [added, any] = await Promise.all([watch('rowAdded'), watch('anyUpdate')]);
    await Promise.all([added.polled(''), any.polled('')]);
    await added.unpublish();
    google().state.rows[1][1] = 'Ann';
    google().state.rows.push([4, 'Di']);
    await rig.client.api('POST', `/workflows/${added.id}/publish`);
    await Promise.all([added.executions(1), any.executions(1)]);
    await Promise.all([added.polled(), any.polled()]);
    expect(jsonOf(await added.executions(1))).toEqual([[{ id: 4, name: 'Di', city: '' }]]);
    expect(jsonOf(await any.executions(1))).toMatchObject([
      [
        { row_number: 2, change_type: 'updated' },
        { row_number: 6, change_type: 'added' },
      ],
    ]);
    expect((await added.sample()).rows).toEqual([{ id: 4, name: 'Di', city: '' }]);
    await Promise.all([added.unpublish(), any.unpublish()]);
  });
});

describe('Gmail', () => {
  const gmail = async (parameters, type = 'gmail', version = 2.1) =>
    node('Gmail', type, version, parameters, await rig.credential('gmailOAuth2', google().oauth2));
  const lastMail = () => simpleParser(google().state.messages.at(-1).text);
  const receive = (subject) =>
    google().addMessage(mailText(subject, 'Message-ID: <1@example.com>\r\n\r\nHello'), ['INBOX', 'UNREAD']);

  test("a mail has its recipients, name and file, and an event's text adds no header", async () => {
    const file = node('File', 'convertToFile', 1.1, {
      operation: 'toText',
      sourceProperty: 'text',
      options: { fileName: 'a.txt' },
    });
    const hostile = "={{ $('Rows').item.json.text }}";
    const options = { bccList: 'c@example.com', senderName: hostile, attachmentsUi: { attachmentsBinary: [{}] } };
    const rows = [{ text: 'Hi\r\nCc: spy@example.com' }];
    const sent = await rig.run(
      [file, await gmail({ sendTo: 'a@example.com, b@example.com', subject: hostile, message: '<b>Hi</b>', options })],
      rows,
    );
    expect(sent.rows).toEqual([{ id: 'm1', threadId: 't-m1', labelIds: ['SENT'] }]);
    const mail = await lastMail();
    expect(mail).toMatchObject({
      html: '<b>Hi</b>',
      to: { text: 'a@example.com, b@example.com' },
      bcc: { text: 'c@example.com' },
      attachments: [{ filename: 'a.txt' }],
    });
    expect([mail.cc, mail.from.value]).toEqual([
      undefined,
      [{ name: 'Hi Cc: spy@example.com', address: 'me@example.com' }],
    ]);
    expect((await rig.run(await gmail({ sendTo: hostile, message: 'a' }), rows)).error).toMatch(/line break/);
  });

  test('a search reads every page, and a message is simple or parsed', async () => {
    for (const subject of ['a', 'b', 'c']) receive(subject);
    const { rows } = await rig.run(
      await gmail({ operation: 'getAll', returnAll: true, filters: { readStatus: 'unread' } }),
    );
    expect(rows.map(({ Subject }) => Subject)).toEqual(['c', 'b', 'a']);
    expect(rows[0]).toMatchObject({
      id: 'm3',
      snippet: 'Hello',
      From: 'Ada <ada@example.com>',
      labels: [{ id: 'INBOX' }, { id: 'UNREAD' }],
    });
    expect((await rig.run(await gmail({ operation: 'get', messageId: 'm1', simple: false }))).rows).toMatchObject([
      {
        id: 'm1',
        labelIds: ['INBOX', 'UNREAD'],
        subject: 'a',
        text: 'Hello',
        headers: { subject: 'Subject: a' },
        from: { value: [{ address: 'ada@example.com', name: 'Ada' }] },
      },
    ]);
    expect((await rig.run(await gmail({ operation: 'get', messageId: '../labels' }))).error).toMatch(/not found/);
  });

  test('labels change, a reply stays in its thread, and a draft is text', async () => {
    receive('Question');
    await rig.run(await gmail({ operation: 'addLabels', messageId: 'm1', labelIds: ['Label_1'] }));
    expect((await rig.run(await gmail({ operation: 'markAsRead', messageId: 'm1' }))).rows[0].labelIds).toEqual([
      'INBOX',
      'Label_1',
    ]);
    expect(
      (await rig.run(await gmail({ operation: 'reply', messageId: 'm1', message: 'Answer' }))).rows[0].threadId,
    ).toBe('t-m1');
    expect(await lastMail()).toMatchObject({
      subject: 'Question',
      inReplyTo: '<1@example.com>',
      to: { text: 'ada@example.com, desk@example.com' },
    });
    expect((await rig.run(await gmail({ resource: 'draft', subject: 's', message: 'm' }))).rows).toMatchObject([
      { id: 'r1', message: { labelIds: ['DRAFT'] } },
    ]);
    expect((await lastMail()).html).toBe(false);
  });

  test('it asks for text, and goes on with the answer', async () => {
    const id = await rig.start(
      await gmail({ operation: 'sendAndWait', sendTo: 'a@example.com', message: 'Why?', responseType: 'freeText' }),
    );
    await rig.client.reaches(id, 'waiting');
    const body = new FormData();
    body.set('field-0', 'Because');
    await fetch(/Respond: (\S+)/.exec((await lastMail()).text)[1], { method: 'POST', body });
    expect((await rig.result(id)).rows).toEqual([{ data: { text: 'Because' } }]);
  });

  test('the trigger gives each new message once, though its polls overlap, and none that was sent', async () => {
    const trigger = await rig.publish(await gmail(EVERY_SECOND, 'gmailTrigger', 1.3));
    for (const subject of ['a', 'b', 'c']) receive(subject);
    google().addMessage(mailText('own'), ['SENT']);
    await trigger.polled();
    receive('d');
    await trigger.polled();
    await trigger.polled();
    expect(
      jsonOf(await trigger.executions(2))
        .flat()
        .map(({ Subject }) => Subject),
    ).toEqual(['a', 'b', 'c', 'd']);
  });
});
