import {
  anyValue,
  choice,
  collection,
  flag,
  number,
  type Property,
  requiredText,
  rows,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { attribution } from '../approvals/index.ts';
import { markupProperties } from './keyboards.ts';

export interface Operation {
  label: string;
  /** Of the Bot API. Default: the operation's name. */
  method?: string;
  /** The parameters that are sent, by their names in the API. */
  sends: Record<string, Property>;
  /** `additionalFields`, which have the API's names. */
  more?: Property[];
  others?: Property[];
  /** The API's name for the file, which is a URL, an id or an upload. */
  file?: string;
}

const needed = (name: string, displayName: string): Property => ({ ...anyValue(name, displayName), required: true });
const chat = { chat_id: needed('chatId', 'Chat id') };
const message = { ...chat, message_id: needed('messageId', 'Message id') };
const parseMode = choice('parse_mode', 'Parse mode', ['HTML', 'Markdown', 'MarkdownV2']);
const quiet = flag('disable_notification', 'Send silently');
const noPreview = flag('disable_web_page_preview', 'No link preview');
const delivery = [quiet, anyValue('reply_to_message_id', 'In reply to'), anyValue('message_thread_id', 'Topic id')];
const caption = [anyValue('caption', 'Caption'), parseMode];
const duration = number('duration', 'Duration, in seconds');
const frame = [duration, number('width', 'Width'), number('height', 'Height')];
const thumb = text('thumb', 'Thumbnail');
const cacheTime = number('cache_time', 'Seconds to cache');
const alert = [cacheTime, flag('show_alert', 'Show as an alert'), anyValue('text', 'Text'), text('url', 'URL')];
const ACTIONS = [
  'typing',
  'find_location',
  'record_audio',
  'record_video',
  'record_video_note',
  'upload_audio',
  'upload_document',
  'upload_photo',
  'upload_video',
  'upload_video_note',
];

function withFile(label: string, file: string, more: Property[]): Operation {
  const others = [
    { ...flag('binaryData', 'Send a file of the item'), noDataExpression: true },
    ...shownWhen({ binaryData: [true] }, [requiredText('binaryPropertyName', 'File', 'data')]),
    ...shownWhen({ binaryData: [false] }, [text('file', 'URL or file id')]),
    ...markupProperties,
  ];
  return { label, file, sends: chat, others, more: [...more, ...delivery, text('fileName', 'File name')] };
}

const editing = (kind: string, property: Property): Property => shownWhen({ messageType: [kind] }, [property])[0]!;

/** By resource and operation. The first of each is the default. */
export const operations: Record<string, Record<string, Operation>> = {
  message: {
    sendMessage: {
      label: 'Send text',
      sends: { ...chat, text: needed('text', 'Text') },
      more: [parseMode, noPreview, ...delivery, attribution()],
      others: markupProperties,
    },
    sendAndWait: { label: 'Send and wait for an answer', sends: chat },
    sendPhoto: withFile('Send a photo', 'photo', caption),
    sendDocument: withFile('Send a document', 'document', [...caption, thumb]),
    sendVideo: withFile('Send a video', 'video', [...caption, ...frame, thumb]),
    sendAudio: withFile('Send audio', 'audio', [
      ...caption,
      duration,
      text('performer', 'Performer'),
      text('title', 'Title'),
      thumb,
    ]),
    sendAnimation: withFile('Send an animation', 'animation', [...caption, ...frame, thumb]),
    sendSticker: withFile('Send a sticker', 'sticker', []),
    sendMediaGroup: {
      label: 'Send an album',
      sends: chat,
      more: delivery,
      others: [
        rows('media', 'Media', 'media', [
          choice('type', 'Type', ['photo', 'video']),
          text('media', 'URL or file id'),
          collection('additionalFields', 'More', caption),
        ]),
      ],
    },
    sendLocation: {
      label: 'Send a location',
      sends: { ...chat, latitude: number('latitude', 'Latitude'), longitude: number('longitude', 'Longitude') },
      more: delivery,
      others: markupProperties,
    },
    sendChatAction: { label: 'Show an action', sends: { ...chat, action: choice('action', 'Action', ACTIONS) } },
    editMessageText: {
      label: 'Edit text',
      sends: {
        chat_id: editing('message', chat.chat_id),
        message_id: editing('message', message.message_id),
        inline_message_id: editing('inlineMessage', needed('inlineMessageId', 'Inline message id')),
        text: needed('text', 'Text'),
      },
      more: [parseMode, noPreview],
      others: [
        selector('messageType', 'Kind of message', { message: 'In a chat', inlineMessage: 'Inline' }),
        ...markupProperties,
      ],
    },
    deleteMessage: { label: 'Delete', sends: message },
    pinChatMessage: { label: 'Pin', sends: message, more: [quiet] },
    unpinChatMessage: { label: 'Unpin', sends: message },
  },
  file: {
    get: {
      label: 'Get',
      method: 'getFile',
      sends: { file_id: needed('fileId', 'File id') },
      others: [flag('download', 'Download', true)],
      more: [text('mimeType', 'Media type')],
    },
  },
  callback: {
    answerQuery: {
      label: 'Answer a button press',
      method: 'answerCallbackQuery',
      sends: { callback_query_id: needed('queryId', 'Query id') },
      more: alert,
    },
    answerInlineQuery: {
      label: 'Answer an inline query',
      sends: { inline_query_id: needed('queryId', 'Query id'), results: needed('results', 'Results, as JSON') },
      more: alert,
    },
  },
  chat: {
    get: { label: 'Get', method: 'getChat', sends: chat },
    administrators: { label: 'Get administrators', method: 'getChatAdministrators', sends: chat },
    member: {
      label: 'Get a member',
      method: 'getChatMember',
      sends: { ...chat, user_id: needed('userId', 'User id') },
    },
    leave: { label: 'Leave', method: 'leaveChat', sends: chat },
    setTitle: { label: 'Set the title', method: 'setChatTitle', sends: { ...chat, title: needed('title', 'Title') } },
    setDescription: {
      label: 'Set the description',
      method: 'setChatDescription',
      sends: { ...chat, description: needed('description', 'Description') },
    },
  },
};
