import { createHmac, randomUUID } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import { eventually } from '../harness/client.ts';
import { call, node } from '../harness/workflows.ts';
import { BOT_TOKEN, startSlack, startTelegram } from './fakes/chats.ts';
import { Answer } from './fakes/server.ts';
import { CONTINUE, jsonOf, locator, sharedRig, sharedServer } from './rig.ts';

const rig = sharedRig();

describe('Slack', () => {
  const fake = sharedServer(startSlack);
  const connect = (more = {}) =>
    rig.credential('slackApi', { accessToken: 'xoxb-bot', signatureSecret: 'signing', baseUrl: fake().url, ...more });
  const slack = async (parameters, settings = {}) =>
    node(
      'Slack',
      'slack',
      2.3,
      { select: 'channel', channelId: locator('C1', 'id'), ...parameters },
      { ...(await connect()), ...settings },
    );
  const lastBody = () => fake().calls.at(-1).body;

  test('a message has its blocks and its thread, and its ts is renamed', async () => {
    const otherOptions = { thread_ts: { replyValues: { thread_ts: 1700000000.0001 } }, includeLinkToWorkflow: false };
    const blocksUi = '={"blocks": [{"type": "header", "text": "{{ $json.text }}"}]}';
    const { rows } = await rig.run(await slack({ messageType: 'block', blocksUi, text: 'Hi', otherOptions }), [
      { text: 'a "b"' },
    ]);
    expect(rows).toEqual([
      { ok: true, channel: 'C1', message: { text: 'Hi' }, message_timestamp: '1700000000.000100' },
    ]);
    expect(lastBody()).toEqual({
      channel: 'C1',
      text: 'Hi',
      thread_ts: '1700000000.000100',
      reply_broadcast: 'false',
      blocks: '[{"type":"header","text":"a \\"b\\""}]',
    });
  });

  test('ok: false fails its item, and a retry sends only what has not been sent', async () => {
    const each = { channelId: locator('={{ $json.to }}', 'id'), text: '={{ $json.n }}' };
    expect((await rig.run(await slack(each, CONTINUE), [{ to: 'C9' }, { to: 'C1' }])).rows).toMatchObject([
      { error: 'Slack refused the call: channel_not_found' },
      { ok: true },
    ]);
    fake().calls.length = 0;
    fake().interruptions.push(
      new Answer(200, { ok: true }),
      new Answer(429, { ok: false, error: 'ratelimited' }, { 'retry-after': '1' }),
    );
    const { rows } = await rig.run(
      await slack(each, { retryOnFail: true, waitBetweenTries: 1 }),
      [1, 2, 3].map((n) => ({ to: 'C1', n })),
    );
    expect([rows.length, fake().calls.map(({ body }) => body.text)]).toEqual([3, ['1', '2', '2', '3']]);
  });

  test('a file is uploaded without the token, and shared', async () => {
    const file = node('File', 'convertToFile', 1.1, {
      operation: 'toText',
      sourceProperty: 'text',
      options: { fileName: 'a.txt' },
    });
    const upload = node('Slack', 'slack', 2.3, { resource: 'file', options: { channelId: 'C1' } }, await connect());
    expect((await rig.run([file, upload], [{ text: 'Grüße' }])).rows).toEqual([{ id: 'F1', title: 'a.txt' }]);
    const [asked, sent, shared] = fake().calls.slice(-3);
    expect([asked.body.length, sent.text, sent.headers.authorization, shared.body.channel_id]).toEqual([
      '7',
      'Grüße',
      undefined,
      'C1',
    ]);
  });

  test("OAuth2 asks for the user's scopes and uses the user's token, and channels come from every page", async () => {
    const account = await rig.credential('slackOAuth2Api', {
      clientId: 'client',
      clientSecret: 'secret',
      baseUrl: fake().url,
    });
    const { body } = await rig.client.api('POST', `/credentials/${account.credentials.slackOAuth2Api.id}/authorize`);
    const query = new URL(body.url).searchParams;
    expect(query.get('user_scope')).toContain('chat:write');
    await fetch(`${body.redirectUri}?${new URLSearchParams({ code: 'code', state: query.get('state') })}`);
    expect(await rig.pickList(await slack({ authentication: 'oAuth2' }, account), 'channels')).toEqual([
      { name: 'general', value: 'C1' },
      { name: 'sales', value: 'C2' },
    ]);
    expect(await rig.testOf(await connect({ accessToken: 'revoked' }))).toEqual({
      status: 'Error',
      message: 'Slack refused the call: invalid_auth',
    });
  });

  test('opening an approval link approves nothing, and a link answers only its own question, once', async () => {
    const ask = await slack({
      operation: 'sendAndWait',
      message: 'Refund?',
      approvalOptions: { values: { approvalType: 'double' } },
    });
    const linksOf = async (count) => {
      const asked = await eventually(() => fake().calls.filter(({ body }) => body.text === 'Refund?')[count]);
      await rig.client.reaches(id, 'waiting');
      return JSON.parse(asked.body.blocks)
        .at(-1)
        .elements.map(({ url }) => url);
    };
    const confirm = (url) => fetch(url, { method: 'POST', body: 'confirmed=yes' });
    const id = await rig.start([{ ...ask, name: 'First' }, ask]);
    const [approve] = await linksOf(0);
    expect(await (await fetch(approve)).text()).toContain('<form method="post"');
    for (const method of ['HEAD', 'POST']) await fetch(approve, { method });
    expect((await rig.client.execution(id)).status).toBe('waiting');
    expect((await confirm(approve)).status).toBe(200);

    const [, decline] = await linksOf(1);
    expect((await confirm(approve)).status).toBe(410);
    await confirm(decline);
    const { rows, stored } = await rig.result(id);
    expect(rows).toEqual([{ data: { approved: false } }]);
    expect(stored).toContain('{"data":{"approved":true}}');
  });

  test('a question that nobody answers ends at its limit', async () => {
    const options = { limitWaitTime: { values: { resumeAmount: 0.2, resumeUnit: 'seconds' } } };
    expect(
      (await rig.run(await slack({ operation: 'sendAndWait', message: 'Well?', options }), [{ n: 1 }])).rows,
    ).toEqual([{ n: 1 }]);
  });

  test('the trigger takes only signed events of its kind and channel, each once', async () => {
    const webhookId = randomUUID();
    const watch = async (account) =>
      rig.publish(
        node(
          'Event',
          'slackTrigger',
          1,
          { trigger: ['app_mention'], channelId: locator('C1', 'id') },
          { ...account, webhookId },
        ),
      );
    expect((await watch(await connect({ signatureSecret: '' }))).publishing.text).toMatch(/no signing secret/);
    const trigger = await watch(await connect());
    const send = (body, secret = 'signing', at = Math.floor(Date.now() / 1000)) => {
      const signature = createHmac('sha256', secret)
        .update(`v0:${at}:${JSON.stringify(body)}`)
        .digest('hex');
      return rig.client.post(`/webhook/${webhookId}/webhook`, body, {
        'x-slack-request-timestamp': at,
        'x-slack-signature': `v0=${signature}`,
      });
    };
    const event = { type: 'app_mention', channel: 'C1', text: 'Hi' };
    expect((await send({ type: 'url_verification', challenge: 'c' })).body).toEqual({ challenge: 'c' });
    expect([(await send({ event }, 'other')).status, (await send({ event }, 'signing', 1)).status]).toEqual([403, 403]);
    for (const [id, change] of [
      ['1', { channel: 'C2' }],
      ['2', { type: 'message' }],
      ['3', {}],
      ['3', {}],
    ]) {
      expect((await send({ event_id: id, event: { ...event, ...change } })).status).toBe(200);
    }
    expect(jsonOf(await trigger.executions(1))).toEqual([[event]]);
    expect(await rig.client.executionsOf(trigger.id)).toHaveLength(1);
  });
});

describe('Telegram', () => {
  const fake = sharedServer(startTelegram);
  const connect = (accessToken = BOT_TOKEN) => rig.credential('telegramApi', { accessToken, baseUrl: fake().url });

  test('the trigger registers its URL, checks the secret, downloads, and takes its webhook back', async () => {
    const parameters = { updates: ['message'], additionalFields: { download: true, chatIds: '1, 2' } };
    const watch = async (token) =>
      rig.publish(node('Update', 'telegramTrigger', 1.2, parameters, { ...(await connect(token)), webhookId: 'bot' }));
    expect((await watch('1:revoked')).publishing.text).toMatch(/Unauthorized/);
    const trigger = await watch(BOT_TOKEN);
    const { url, secret_token: secret, allowed_updates: allowed } = fake().state.webhook;
    expect([url, allowed]).toEqual([`${rig.millrace().url}/webhook/bot/webhook`, ['message']]);
    const send = (id, chat, token = secret) =>
      rig.client.post(
        url,
        { update_id: id, message: { chat: { id: chat }, document: { file_id: 'f', file_name: 'a.json' } } },
        { 'x-telegram-bot-api-secret-token': token },
      );
    expect((await send(1, 1, 'wrong')).status).toBe(403);
    for (const [id, chat] of [
      [2, 9],
      [3, 2],
      [3, 2],
    ])
      await send(id, chat);
    expect(await trigger.executions(1)).toMatchObject([
      [{ json: { update_id: 3 }, binary: { data: { fileName: 'a.json', bytes: 13 } } }],
    ]);
    expect(await rig.client.executionsOf(trigger.id)).toHaveLength(1);
    await trigger.unpublish();
    expect(fake().state.webhook).toBeUndefined();
  });

  test('its credential signs an HTTP Request to its own address only, and is kept out of errors', async () => {
    const request = async (url) => ({
      ...call('Call', url, { authentication: 'predefinedCredentialType', nodeCredentialType: 'telegramApi' }),
      ...(await connect()),
    });
    expect((await rig.run(await request(`${fake().url}/getMe`))).rows).toEqual([{ ok: true, result: true }]);
    expect((await rig.run(await request(`${rig.millrace().url}/healthz`))).error).toMatch(/signs only calls to/);
    fake().interruptions.push(new Answer(502, `No route to /bot${BOT_TOKEN}/sendMessage`));
    const { error, stored } = await rig.run(node('Send', 'telegram', 1.2, { chatId: '1', text: 'a' }, await connect()));
    expect([error, stored.includes(BOT_TOKEN)]).toEqual([expect.stringMatching(/502.*redacted/), false]);
  });

  test('it asks for a form, whose fields are checked', async () => {
    const formFields = { values: [{ fieldLabel: 'Amount', fieldType: 'number', requiredField: true }] };
    const id = await rig.start(
      node(
        'Ask',
        'telegram',
        1.2,
        { operation: 'sendAndWait', chatId: '1', message: 'How much?', responseType: 'customForm', formFields },
        await connect(),
      ),
    );
    await rig.client.reaches(id, 'waiting');
    const answer = (value) => {
      const body = new FormData();
      body.set('field-0', value);
      return fetch(fake().calls.at(-1).body.reply_markup.inline_keyboard[0][0].url, { method: 'POST', body });
    };
    expect([(await answer('')).status, (await answer('7')).status]).toEqual([422, 200]);
    expect((await rig.result(id)).rows).toEqual([{ data: { Amount: 7 } }]);
  });
});
