// Slack's Web API and Telegram's Bot API, as far as the nodes use them.

import { Answer, startFake } from './server.ts';

export async function startSlack() {
  const fake = await startFake(({ path, headers, body }) => {
    if (path === '/upload') return 'OK';
    if (path === '/api/oauth.v2.access')
      return { ok: true, access_token: 'xoxb-other', authed_user: { access_token: 'xoxp-user' } };
    if (!/^Bearer (xoxb-bot|xoxp-user)$/.test(headers.authorization ?? '')) return { ok: false, error: 'invalid_auth' };
    switch (path.replace('/api/', '')) {
      case 'auth.test':
        return { ok: true };
      case 'chat.postMessage':
        if (!['C1', 'U1'].includes(body.channel)) return { ok: false, error: 'channel_not_found' };
        return { ok: true, channel: body.channel, ts: '1700000000.000100', message: { text: body.text } };
      case 'conversations.list':
        return body.cursor
          ? { ok: true, channels: [{ id: 'C2', name: 'sales' }], response_metadata: { next_cursor: '' } }
          : { ok: true, channels: [{ id: 'C1', name: 'general' }], response_metadata: { next_cursor: 'more' } };
      case 'files.getUploadURLExternal':
        return { ok: true, upload_url: `${fake.url}/upload`, file_id: 'F1' };
      case 'files.completeUploadExternal':
        return { ok: true, files: JSON.parse(body.files) };
      default:
        return { ok: false, error: 'unknown_method' };
    }
  });
  return fake;
}

export const BOT_TOKEN = '123456:bot-token';

export async function startTelegram() {
  const state = { webhook: undefined as { url: string; secret_token: string; allowed_updates: string[] } | undefined };
  const fake = await startFake(({ path, body }) => {
    if (path === `/file/bot${BOT_TOKEN}/documents/file_1.json`) return { in: 'file' };
    if (!path.startsWith(`/bot${BOT_TOKEN}/`))
      throw new Answer(401, { ok: false, error_code: 401, description: 'Unauthorized' });
    const method = path.split('/')[2];
    if (method === 'setWebhook') state.webhook = body as never;
    if (method === 'deleteWebhook') state.webhook = undefined;
    const results = {
      getWebhookInfo: { url: state.webhook?.url ?? '' },
      getFile: { file_path: 'documents/file_1.json' },
    };
    return { ok: true, result: results[method] ?? true };
  });
  return { ...fake, state };
}
