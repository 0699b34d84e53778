import {
  choice,
  collection,
  flag,
  isObject,
  type JsonObject,
  jsonParameter,
  type Locator,
  locator,
  NodeError,
  parseJson,
  type Property,
  requiredText,
  section,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { attribution, type Button } from '../approvals/index.ts';
import { idOf, type Slack } from './api.ts';

export interface MessageParameters {
  channelId?: Locator;
  user?: Locator;
  text?: string;
  blocksUi?: unknown;
  otherOptions?: {
    includeLinkToWorkflow?: boolean;
    sendAsUser?: string;
    thread_ts?: { replyValues?: JsonObject };
    botProfile?: { imageValues?: JsonObject };
  };
}

const SECTION_CHARACTERS = 3000;

export const channel: Property = {
  ...locator('channelId', 'Channel', 'channels'),
  modes: ['id', 'list', 'name', 'url'],
};
export const user: Property = { ...locator('user', 'User', 'users'), modes: ['id', 'list', 'username'] };

export const recipient: Property[] = [
  selector('select', 'Send to', { channel: 'A channel', user: 'A user' }),
  ...shownWhen({ select: ['channel'] }, [channel]),
  ...shownWhen({ select: ['user'] }, [user]),
];

export const content: Property[] = [
  selector('messageType', 'Kind of message', { text: 'Text', block: 'Blocks' }),
  ...shownWhen({ messageType: ['text'] }, [requiredText('text', 'Text')]),
  ...shownWhen({ messageType: ['block'] }, [
    {
      name: 'blocksUi',
      displayName: 'Blocks',
      type: 'json',
      default: '',
      required: true,
      description: 'The JSON of `{blocks}`.',
    },
    text('text', 'Text for notifications'),
  ]),
  collection('otherOptions', 'Options', [
    // As a number, a timestamp could lose its last digits.
    section('thread_ts', 'Reply in a thread', 'replyValues', [
      text('thread_ts', "The message's timestamp"),
      flag('reply_broadcast', 'Show in the channel too'),
    ]),
    flag('mrkdwn', 'Use Markdown', true),
    flag('link_names', 'Link names of users and channels'),
    flag('unfurl_links', 'Preview links'),
    flag('unfurl_media', 'Preview media', true),
    text('sendAsUser', 'Name of the sender'),
    section('botProfile', 'Picture of the sender', 'imageValues', [
      choice('profilePhotoType', 'Kind', ['image', 'emoji']),
      text('icon_url', 'URL'),
      text('icon_emoji', 'Emoji'),
    ]),
    attribution('includeLinkToWorkflow'),
  ]),
];

function blocksOf(given: unknown): JsonObject {
  const json = jsonParameter(given, 'blocksUi', parseJson);
  if (Array.isArray(json)) return { blocks: json };
  if (isObject(json) && Array.isArray(json.blocks))
    return { blocks: json.blocks, ...(json.text && { text: json.text }) };
  throw new NodeError('The blocks must be the JSON of an object with a list "blocks"', { parameter: 'blocksUi' });
}

/** Slack's `ts` is renamed, as n8n does it. */
export async function sendMessage(
  slack: Slack,
  method: string,
  parameters: MessageParameters,
  more?: object,
): Promise<JsonObject> {
  const { channelId, user, text, blocksUi, otherOptions = {} } = parameters;
  const { includeLinkToWorkflow: _none, sendAsUser, thread_ts: thread, botProfile, ...options } = otherOptions;
  const { profilePhotoType: _kind, ...icon } = botProfile?.imageValues ?? {};
  const { replyValues: { thread_ts: ts, ...reply } = {} } = thread ?? {};
  const { ts: message_timestamp = null, ...rest } = await slack.call(method, {
    channel: idOf(channelId ?? user!),
    ...(blocksUi !== undefined && blocksOf(blocksUi)),
    ...(text && { text }),
    ...options,
    ...icon,
    ...(ts && { thread_ts: timestampOf(ts as string), ...reply }),
    username: sendAsUser,
    ...more,
  });
  return { ...rest, message_timestamp };
}

/** One that has been a number has lost the zeros at its end. */
export function timestampOf(text: string): string {
  return text.replace(/(?<=^\d+\.)\d+$/, (fraction) => fraction.padEnd(6, '0'));
}

export function approvalBlocks(message: string, buttons: Button[]): object[] {
  const pieces = message.match(new RegExp(`[^]{1,${SECTION_CHARACTERS}}`, 'gu')) ?? [];
  const elements = buttons.map(({ label, url, isPrimary }) => ({
    type: 'button',
    text: { type: 'plain_text', text: label },
    url,
    style: isPrimary ? 'primary' : undefined,
  }));
  return [
    ...pieces.map((text) => ({ type: 'section', text: { type: 'mrkdwn', text } })),
    { type: 'actions', elements },
  ];
}
