import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import {
  choice,
  choices,
  collection,
  dataOf,
  flag,
  headerOf,
  isObject,
  type Item,
  type JsonObject,
  NodeError,
  type NodeType,
  type Outside,
  readField,
  text,
  toText,
  type WebhookContext,
  withoutExpressions,
} from '@millrace/node-kit';
import { namesIn } from '../lists/names.ts';
import { accepted, appWebhook, eventIn, IGNORED } from '../webhook/app-events.ts';
import { Refusal } from '../webhook/refusal.ts';
import { callBot, download, telegramCredential } from './api.ts';

const UPDATES = [
  '*',
  'message',
  'edited_message',
  'channel_post',
  'edited_channel_post',
  'callback_query',
  'inline_query',
  'poll',
  'pre_checkout_query',
  'shipping_query',
];
const SIZES = ['small', 'medium', 'large', 'extraLarge'];

interface Parameters {
  updates: string[];
  additionalFields: { download?: boolean; imageSize?: string; chatIds?: string; userIds?: string };
}

/** Every gateway derives the same, and nobody without the bot's token can. */
async function secretOf(outside: Pick<Outside, 'credential'>): Promise<string> {
  const { accessToken } = await dataOf(outside, telegramCredential);
  return createHmac('sha256', accessToken).update('webhook').digest('hex');
}

function isAllowed(list: string | undefined, id: unknown): boolean {
  return namesIn(list).length === 0 || namesIn(list).includes(toText(id));
}

async function itemOf(update: JsonObject, content: JsonObject, context: WebhookContext<Parameters>): Promise<Item> {
  const { download: wanted, imageSize = 'large' } = context.parameters.additionalFields;
  const { photo, video, document } = content;
  const file = Array.isArray(photo) ? (photo[SIZES.indexOf(imageSize)] ?? photo.at(-1)) : (video ?? document);
  if (!wanted || !isObject(file)) return { json: update };
  const outside = context.outside();
  try {
    const found = await callBot(outside, 'getFile', { json: { file_id: file.file_id } });
    const data = await download(outside, found, context.files, toText(file.mime_type) || undefined);
    return { json: update, binary: { data: { ...data, fileName: toText(file.file_name) || data.fileName } } };
  } catch (error) {
    // Such as a file past the Bot API's limit. Telegram would send the update again and again, and hold up the rest.
    if (error instanceof NodeError && error.details.httpCode === '400')
      return { json: { ...update, downloadError: error.message } };
    throw error;
  }
}

export const telegramTrigger: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.telegramTrigger',
    displayName: 'Telegram Trigger',
    description: 'Starts an execution for each update of a bot. A bot can have one such trigger.',
    version: [1, 1.1, 1.2],
    properties: withoutExpressions([
      { name: 'updates', displayName: 'Updates', type: 'multiOptions', default: [], options: choices(UPDATES) },
      collection('additionalFields', 'More', [
        flag('download', 'Download a photo, video or document'),
        { ...choice('imageSize', 'Size of a photo', SIZES), default: 'large' },
        text('chatIds', 'Only these chat ids'),
        text('userIds', 'Only these user ids'),
      ]),
    ]),
  },
  credentials: [telegramCredential],
  traits: () => ({ credentials: ['telegramApi'] }),
  trigger: { on: 'webhook' },
  webhook: {
    ...appWebhook<Parameters>(async (request, context) => {
      const given = headerOf(request.headers, 'x-telegram-bot-api-secret-token') ?? '';
      const secret = await secretOf(context);
      if (!timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'))) {
        throw new Refusal(403, 'The secret token is missing or wrong');
      }
      const update = await eventIn(request);
      const content = Object.values(update).find(isObject) ?? {};
      const { chatIds, userIds } = context.parameters.additionalFields;
      const chatId = readField(content, 'chat.id') ?? readField(content, 'message.chat.id');
      if (!isAllowed(chatIds, chatId) || !isAllowed(userIds, readField(content, 'from.id'))) return IGNORED;
      return accepted(
        await itemOf(update, content, context),
        update.update_id === undefined ? undefined : [secret, update.update_id],
      );
    }),
    async register(outside, { updates }, url) {
      const json = {
        url,
        allowed_updates: updates.includes('*') ? [] : updates,
        secret_token: await secretOf(outside),
      };
      await callBot(outside, 'setWebhook', { json });
    },
    async unregister(outside, _parameters, url) {
      // Another workflow may have taken the bot over.
      const current = readField(await callBot(outside, 'getWebhookInfo').catch(() => ({})), 'result.url');
      if (!current || current === url) await callBot(outside, 'deleteWebhook');
    },
  },
};
