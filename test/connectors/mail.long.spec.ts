import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { IMAP, PASSWORD, SMTP, startServer } from '@millrace/servers/testing';
import { simpleParser } from 'mailparser';
import { eventually } from '../harness/client.ts';
import { node } from '../harness/workflows.ts';
import { imapLogin, mailText, openInbox } from './mailboxes.ts';
import { CONTINUE, jsonOf, portOf, sharedRig, sharedServer } from './rig.ts';

const rig = sharedRig();

describe('Send Email', () => {
  const server = sharedServer(() => startServer(SMTP));
  const mail = async (parameters, password = PASSWORD) => {
    const account = await rig.credential('smtp', {
      host: '127.0.0.1',
      port: portOf(server()),
      user: 'tester',
      password,
      secure: false,
    });
    return node(
      'Mail',
      'emailSend',
      2.1,
      { fromEmail: 'desk@example.com', toEmail: 'ada@example.com', ...parameters },
      { ...account, ...CONTINUE },
    );
  };
  /** Takes what has been delivered. */
  function delivered() {
    const folder = join(server().folder!, 'mail/new');
    const texts = readdirSync(folder).map((name) => [readFileSync(join(folder, name)), rmSync(join(folder, name))][0]);
    return Promise.all(texts.map((text) => simpleParser(text)));
  }

  test("an event's text adds no header and no recipient, and a refused recipient fails only its item", async () => {
    const hostile = 'x@example.com\r\nBcc: spy@example.com';
    const rows = [{ to: 'ada@example.com', subject: hostile }, { to: hostile }, { to: 'nobody@example.com' }];
    const result = await rig.run(
      await mail({ toEmail: '={{ $json.to }}', subject: '={{ $json.subject }}', html: 'Hi' }),
      rows,
    );
    expect(result.rows).toMatchObject([
      { accepted: ['ada@example.com'] },
      { error: expect.stringMatching(/line break/) },
      { error: expect.stringMatching(/550 No such user/) },
    ]);
    expect((await delivered()).map(({ subject, headers }) => [subject, headers.get('x-rcptto')])).toEqual([
      ['x@example.com Bcc: spy@example.com', 'ada@example.com'],
    ]);
  });

  test("an item's file is attached", async () => {
    const file = node('File', 'convertToFile', 1.1, {
      operation: 'toText',
      sourceProperty: 'text',
      options: { fileName: 'é.txt' },
    });
    await rig.run([file, await mail({ html: 'Hi', options: { attachments: 'data' } })], [{ text: 'Grüße' }]);
    expect((await delivered())[0].attachments.map(({ filename, content }) => [filename, String(content)])).toEqual([
      ['é.txt', 'Grüße'],
    ]);
  });

  test('a wrong password fails with the answer of the server', async () => {
    expect((await rig.run(await mail({}, 'wrong-secret'))).rows[0].error).toMatch(/^SMTP: .*535/);
  });

  test('it can wait for an approval', async () => {
    const id = await rig.start(await mail({ operation: 'sendAndWait', subject: 'Refund', message: 'May we?' }));
    await rig.client.reaches(id, 'waiting');
    await fetch(/Approve: (\S+)/.exec((await delivered())[0].text)[1], { method: 'POST', body: 'confirmed=yes' });
    expect((await rig.result(id)).rows).toEqual([{ data: { approved: true } }]);
  });

  rig.testRecorded('send-email', 'SMTP', server);
});

describe('Email Trigger', () => {
  const server = sharedServer(() => startServer(IMAP));
  const watch = async (user, parameters = {}, login = {}) => {
    const account = await rig.credential('imap', { ...imapLogin(server(), user), ...login });
    return { account, ...(await rig.publish(node('Mail', 'emailReadImap', 2.1, parameters, account))) };
  };
  const subjects = (executions) => jsonOf(executions).map(([{ subject }]) => subject);

  test('each unread mail starts one execution and is then marked, also after the server was away', async () => {
    using inbox = await openInbox(server(), 'one');
    await inbox.deliver(mailText('Old'), ['\\Seen']);
    await inbox.deliver(mailText('=?utf-8?q?Gr=C3=BC=C3=9Fe?='));
    const trigger = await watch('one');
    expect(jsonOf(await trigger.executions(1))).toMatchObject([
      [{ subject: 'Grüße', from: 'Ada <ada@example.com>', textPlain: 'Hello', attributes: { uid: 2 } }],
    ]);
    await inbox.deliver(mailText('Pushed'));
    await eventually(async () => (await inbox.unread()) === 0);
    await server().restart();
    using again = await openInbox(server(), 'one');
    await again.deliver(mailText('Later'));
    expect(subjects(await trigger.executions(3))).toEqual(['Grüße', 'Pushed', 'Later']);
  });

  test('rules choose the mail, attachments become files, and a sample marks nothing', async () => {
    using inbox = await openInbox(server(), 'two');
    const part = '--b\r\nContent-Type: text/csv\r\nContent-Disposition: attachment; filename=a.csv\r\n\r\na,b\r\n--b--';
    await inbox.deliver(mailText('Invoice reminder'));
    await inbox.deliver(mailText('Invoice 7', `Content-Type: multipart/mixed; boundary=b\r\n\r\n${part}`));
    const customEmailConfig = '["UNSEEN", ["SUBJECT", "invoice"], ["SUBJECT", "7"]]';
    const trigger = await watch('two', {
      format: 'resolved',
      postProcessAction: 'nothing',
      options: { customEmailConfig },
    });
    const item = {
      json: { subject: 'Invoice 7', from: { value: [{ address: 'ada@example.com' }] } },
      binary: { attachment_0: { fileName: 'a.csv' } },
    };
    expect(await trigger.executions(1)).toMatchObject([[item]]);
    expect((await trigger.sample()).items).toMatchObject([item]);
    expect(await inbox.unread()).toBe(2);
  });

  test('a wrong password is reported, and mending the credential starts the trigger', async () => {
    using inbox = await openInbox(server(), 'three');
    await inbox.deliver(mailText('Waiting'));
    const trigger = await watch('three', {}, { password: 'wrong-secret' });
    expect(await eventually(async () => (await trigger.state()).error)).toBe('IMAP: Authentication failed.');
    await rig.client.api('PATCH', `/credentials/${trigger.account.credentials.imap.id}`, {
      data: { password: PASSWORD },
      isPartialData: true,
    });
    expect(subjects(await trigger.executions(1))).toEqual(['Waiting']);
  });
});
