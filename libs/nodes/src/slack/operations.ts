import {
  choice,
  choices,
  collection,
  fileOf,
  type Files,
  flag,
  isSuccess,
  type Item,
  type JsonObject,
  number,
  type Property,
  refusalOf,
  requiredText,
  shownWhen,
  streamedBody,
  text,
} from '@millrace/node-kit';
import { idOf, type Slack } from './api.ts';
import { channel, content, type MessageParameters, recipient, sendMessage, timestampOf, user } from './messages.ts';

export interface Parameters extends MessageParameters {
  authentication: string;
  resource: string;
  operation: string;
  ts: string;
  timestamp: string;
  name: string;
  limit?: number;
  channelVisibility: string;
  binaryPropertyName?: string;
  fileContent?: string;
  filters: { oldest?: string; latest?: string; inclusive?: boolean; excludeArchived?: boolean; types?: string[] };
  options: Partial<Record<'channelId' | 'fileName' | 'title' | 'initialComment' | 'threadTs', string>> & {
    channelIds?: string[];
  };
}

interface Operation {
  label: string;
  properties: Property[];
  act?(slack: Slack, parameters: Parameters, item: Item, files: Files): Promise<JsonObject | JsonObject[]>;
}

const ts = requiredText('ts', "The message's timestamp");
const timestamp = requiredText('timestamp', "The message's timestamp");
const paging = [flag('returnAll', 'Return all'), ...shownWhen({ returnAll: [false] }, [number('limit', 'Limit', 50)])];
const period = collection('filters', 'Filters', [
  { name: 'oldest', displayName: 'From', type: 'dateTime', default: '' },
  { name: 'latest', displayName: 'To', type: 'dateTime', default: '' },
  flag('inclusive', 'Include both ends'),
]);

function periodOf({ channelId, filters: { oldest, latest, inclusive } }: Parameters): object {
  const seconds = (time = ''): string => (/^[\d.]*$/.test(time) ? time : String(Date.parse(time) / 1000));
  return { channel: idOf(channelId!), oldest: seconds(oldest), latest: seconds(latest), inclusive };
}

/** Slack gives a URL for the content, and then shares the file. */
async function upload(slack: Slack, parameters: Parameters, item: Item, files: Files): Promise<JsonObject[]> {
  const { binaryPropertyName: key, fileContent = '', options } = parameters;
  const file = key === undefined ? undefined : fileOf(item, key);
  const body = streamedBody([file ?? fileContent], files);
  const filename = options.fileName || file?.fileName || 'file';
  const { upload_url: url, file_id: id } = await slack.call('files.getUploadURLExternal', {
    filename,
    length: body.bytes,
  });
  const response = await slack.outside.http({
    method: 'POST',
    url: url as string,
    body,
    headers: { 'content-type': 'application/octet-stream' },
  });
  if (!isSuccess(response)) throw refusalOf(response);
  const shared = await slack.call('files.completeUploadExternal', {
    files: [{ id, title: options.title || filename }],
    channel_id: options.channelId,
    channels: options.channelIds?.flat().join(),
    initial_comment: options.initialComment,
    thread_ts: options.threadTs,
  });
  return shared.files as JsonObject[];
}

export const operations: Record<string, Record<string, Operation>> = {
  message: {
    post: {
      label: 'Send',
      properties: [...recipient, ...content],
      act: (slack, parameters) => sendMessage(slack, 'chat.postMessage', parameters),
    },
    sendAndWait: { label: 'Send and wait for an answer', properties: recipient },
    update: {
      label: 'Update',
      properties: [channel, ts, ...content],
      act: (slack, parameters) => sendMessage(slack, 'chat.update', parameters, { ts: timestampOf(parameters.ts) }),
    },
    delete: {
      label: 'Delete',
      properties: [...recipient, timestamp],
      act: (slack, parameters) =>
        sendMessage(slack, 'chat.delete', parameters, { ts: timestampOf(parameters.timestamp) }),
    },
  },
  file: {
    upload: {
      label: 'Upload',
      properties: [
        ...shownWhen({ '@version': [2, 2.1] }, [
          { ...flag('binaryData', 'Send a file of the item'), noDataExpression: true },
        ]),
        ...shownWhen({ binaryData: [false] }, [text('fileContent', 'Text')]),
        { ...requiredText('binaryPropertyName', 'File', 'data'), displayOptions: { hide: { binaryData: [false] } } },
        collection('options', 'Options', [
          { ...text('channelId', 'Channel'), pickList: 'channels' },
          {
            ...text('channelIds', 'Channels'),
            pickList: 'channels',
            typeOptions: { multipleValues: true },
            default: [],
          },
          text('fileName', 'File name'),
          text('title', 'Title'),
          text('initialComment', 'Message'),
          text('threadTs', 'In the thread of'),
        ]),
      ],
      act: upload,
    },
  },
  channel: {
    create: {
      label: 'Create',
      properties: [
        { ...channel, displayName: 'Name', pickList: undefined },
        choice('channelVisibility', 'Visibility', ['public', 'private']),
      ],
      act: async (slack, { channelId, channelVisibility }) =>
        (
          await slack.call('conversations.create', {
            name: channelId!.value.replace(/^#/, ''),
            is_private: channelVisibility === 'private',
          })
        ).channel as JsonObject,
    },
    getAll: {
      label: 'List',
      properties: [
        ...paging,
        collection('filters', 'Filters', [
          flag('excludeArchived', 'Leave out archived ones'),
          {
            name: 'types',
            displayName: 'Kinds',
            type: 'multiOptions',
            default: ['public_channel'],
            options: choices(['public_channel', 'private_channel', 'mpim', 'im']),
          },
        ]),
      ],
      act: (slack, { filters, limit }) =>
        slack.list(
          'conversations.list',
          'channels',
          { types: filters.types?.join(), exclude_archived: filters.excludeArchived },
          limit,
        ),
    },
    history: {
      label: 'Read messages',
      properties: [channel, ...paging, period],
      act: (slack, parameters) =>
        slack.list('conversations.history', 'messages', { ...periodOf(parameters) }, parameters.limit),
    },
    replies: {
      label: 'Read a thread',
      properties: [channel, ts, ...paging, period],
      act: (slack, parameters) =>
        slack.list(
          'conversations.replies',
          'messages',
          { ...periodOf(parameters), ts: timestampOf(parameters.ts) },
          parameters.limit,
        ),
    },
  },
  reaction: {
    add: {
      label: 'Add',
      properties: [channel, timestamp, requiredText('name', 'Emoji')],
      act: (slack, { channelId, timestamp, name }) =>
        slack.call('reactions.add', { channel: idOf(channelId!), timestamp: timestampOf(timestamp), name }),
    },
  },
  user: {
    info: {
      label: 'Get',
      properties: [user],
      act: async (slack, { user }) => (await slack.call('users.info', { user: idOf(user!) })).user as JsonObject,
    },
    getAll: {
      label: 'List',
      properties: paging,
      act: (slack, { limit }) => slack.list('users.list', 'members', {}, limit),
    },
  },
};
