import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, expect, test } from '@jest/globals';
import { BOT_TOKEN, startSlack, startTelegram } from '../connectors/fakes/chats.ts';
import { startGoogle } from '../connectors/fakes/google.ts';
import { CONTINUE, locator, sharedRig } from '../connectors/rig.ts';
import { node, set } from '../harness/workflows.ts';
import { Folder } from './folder.ts';

const rig = sharedRig();
const [slack, telegram, google] = await Promise.all([startSlack(), startTelegram(), startGoogle()]);

// It stands for every server that does not speak HTTP, and hangs up. That a client came is all that matters here.
let connections = 0;
const listener = createServer((socket) => (connections++, socket.resetAndDestroy()));
await once(listener.listen(0, '127.0.0.1'), 'listening');
const place = { host: '127.0.0.1', port: listener.address().port, user: 'ada', password: 'secret' };

afterAll(() => [slack, telegram, google].forEach(({ stop }) => stop()));
afterAll(() => void listener.close());

const contacts = () => connections + slack.calls.length + telegram.calls.length + google.calls.length;
const TEXT = '={{ $json.v }}';
const slackAccount = { accessToken: 'xoxb-bot', baseUrl: slack.url };
const channel = { select: 'channel', channelId: locator('C1', 'id') };
const sheet = { documentId: locator('doc', 'id'), sheetName: locator('gid=0', 'list'), operation: 'append' };

/** Publishes the effect behind a Set, and pulls its file. */
async function published(effect, folder: Folder) {
  const workflow = await rig.client.publish([set('Make', 'before'), effect, node('End', 'noOp', 1)]);
  await folder.millrace(['pull', '.'], rig.millrace());
  const [file, text] = Object.entries(folder.contents('.')).find(([, each]) => each.includes(workflow.id))!;
  const edit = () => folder.write(file, text.replace('"before"', '"after"'));
  return { ...workflow, file, edit };
}

test.each([
  ['postgres', 2.6, 'postgres', place, { operation: 'executeQuery', query: "DELETE FROM a WHERE b = '{{ $json.v }}'" }],
  ['mySql', 2.4, 'mySql', place, { table: locator('a') }],
  [
    'mongoDb',
    1.1,
    'mongoDb',
    {
      configurationType: 'connectionString',
      database: 'a',
      connectionString: `mongodb://127.0.0.1:${place.port}`,
    },
    { operation: 'insert', collection: 'a', fields: 'v' },
  ],
  [
    'emailSend',
    2.1,
    'smtp',
    { ...place, secure: false },
    { fromEmail: 'a@example.com', toEmail: 'b@example.com', html: TEXT },
  ],
  ['slack', 2.3, 'slackApi', slackAccount, { ...channel, text: TEXT }],
  ['telegram', 1.2, 'telegramApi', { accessToken: BOT_TOKEN, baseUrl: telegram.url }, { chatId: '1', text: TEXT }],
  ['gmail', 2.1, 'gmailOAuth2', google.oauth2, { sendTo: 'b@example.com', subject: 'Hi', message: TEXT }],
  [
    'googleSheets',
    4.5,
    'googleSheetsOAuth2Api',
    google.oauth2,
    { ...sheet, columns: { mappingMode: 'autoMapInputData' } },
  ],
])(
  'a replay tells that %s would send something else, and does not reach its server',
  async (type, version, kind, data, parameters) => {
    using folder = new Folder();
    const account = await rig.credential(kind, data);
    const { send, file, edit } = await published(
      node('Send', type, version, parameters, { ...account, ...CONTINUE }),
      folder,
    );
    const before = contacts();
    await rig.client.reaches((await send()).id, 'success');
    const after = contacts();
    expect(after).toBeGreaterThan(before);

    edit();
    const { changed } = await folder.json(['replay', file], rig.millrace());
    const calls = changed.flatMap(({ changes }) => changes).filter(({ kind }) => kind === 'call');
    expect(calls.map((call) => JSON.stringify(call.after))).toEqual([expect.stringContaining('after')]);
    expect(JSON.stringify(calls[0].before)).toBe(JSON.stringify(calls[0].after).replace('after', 'before'));
    expect(contacts()).toBe(after);
  },
);

test('an approval gets the answer that it got, in a replay and in a recorded test, and nobody is asked again', async () => {
  using folder = new Folder();
  const account = await rig.credential('slackApi', slackAccount, 'Approvals');
  const ask = node('Ask', 'slack', 2.3, { ...channel, operation: 'sendAndWait', message: TEXT }, account);
  const { send, file, edit } = await published(ask, folder);
  const { id } = await send();
  await rig.client.reaches(id, 'waiting');
  const [{ url }] = JSON.parse(slack.calls.at(-1).body.blocks).at(-1).elements;
  await fetch(url, { method: 'POST', body: 'confirmed=yes' });
  await rig.client.reaches(id, 'success');
  const before = contacts();

  expect(await folder.json(['replay', file], rig.millrace())).toMatchObject({ same: 1 });
  await folder.millrace(['test', '--record', id], rig.millrace());
  expect(await folder.millrace(['test'])).toMatchObject({ code: 0 });
  edit();
  expect((await folder.json(['replay', file], rig.millrace())).changed).toMatchObject([
    { changes: [{ message: '"Ask" makes a call that differs in message' }] },
  ]);
  expect(await folder.millrace(['test'])).toMatchObject({ code: 1 });
  expect(contacts()).toBe(before);
});
