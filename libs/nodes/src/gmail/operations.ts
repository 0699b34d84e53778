import {
  collection,
  flag,
  type JsonObject,
  type Made,
  type NodeContext,
  number,
  type Property,
  requiredText,
  shownWhen,
  type Task,
  text,
} from '@millrace/node-kit';
import { attribution } from '../approvals/index.ts';
import {
  filterProperties,
  type Filters,
  labelList,
  type Mailbox,
  type Reading,
  readingOptions,
  searchOf,
} from './mailbox.ts';
import { body, draftOf, lastOf, rawOf, reply, send, type Sending, sendingOptions } from './sending.ts';

export type Parameters = Sending &
  Reading & {
    authentication: string;
    resource: string;
    operation: string;
    labelIds: string[];
    limit?: number;
    filters: Filters;
  };

interface Operation {
  label: string;
  properties: Property[];
  act?(mailbox: Mailbox, task: Task<Parameters>, context: NodeContext<Parameters>): Promise<Made>;
}

/** Gmail allows a user about 50 readings a second. */
const READINGS_AT_ONCE = 5;

const messageId = requiredText('messageId', 'Message id');
const heading = [requiredText('sendTo', 'To'), text('subject', 'Subject')];
const htmlBody = body(['html', 'text']);
const labels = labelList('Labels');
const paging = [flag('returnAll', 'Return all'), ...shownWhen({ returnAll: [false] }, [number('limit', 'Limit', 50)])];
const reading = [
  flag('simple', 'Only the main headers', true),
  ...shownWhen({ simple: [false] }, [collection('options', 'Options', readingOptions)]),
];
const time = (name: string, displayName: string): Property => ({ name, displayName, type: 'dateTime', default: '' });

function relabelling(label: string, properties: Property[], changeOf: (labelIds: string[]) => JsonObject): Operation {
  return {
    label,
    properties: [messageId, ...properties],
    act: async (mailbox, { parameters }) => ({
      json: await mailbox.onMessage('POST', parameters.messageId, '/modify', {
        json: changeOf(parameters.labelIds?.flat()),
      }),
    }),
  };
}

export const operations: Record<string, Record<string, Operation>> = {
  message: {
    send: {
      label: 'Send',
      properties: [...heading, ...htmlBody, collection('options', 'Options', [...sendingOptions, attribution()])],
      act: async (mailbox, { item, parameters }, { files }) => ({
        json: await send(mailbox, draftOf(parameters, item, files), parameters.options.senderName),
      }),
    },
    sendAndWait: { label: 'Send and wait for an answer', properties: heading },
    reply: {
      label: 'Reply',
      properties: [
        messageId,
        ...htmlBody,
        collection('options', 'Options', [
          ...sendingOptions,
          flag('replyToSenderOnly', 'Only to the sender'),
          attribution(),
        ]),
      ],
      act: async (mailbox, { item, parameters }, { files }) => ({
        json: await reply(mailbox, parameters, draftOf(parameters, item, files)),
      }),
    },
    get: {
      label: 'Get',
      properties: [messageId, ...reading],
      act: (mailbox, { parameters }, { files }) => mailbox.itemOf(parameters.messageId, parameters, files),
    },
    getAll: {
      label: 'Search',
      properties: [
        ...paging,
        ...reading,
        collection('filters', 'Filters', [
          ...filterProperties,
          time('receivedAfter', 'Received after'),
          time('receivedBefore', 'Received before'),
        ]),
      ],
      async act(mailbox, { parameters }, { files, timezone }) {
        const ids = await mailbox.find(searchOf(parameters.filters, timezone), parameters.filters, parameters.limit);
        const items = [];
        for (let at = 0; at < ids.length; at += READINGS_AT_ONCE) {
          items.push(
            ...(await Promise.all(
              ids.slice(at, at + READINGS_AT_ONCE).map((id) => mailbox.itemOf(id, parameters, files)),
            )),
          );
        }
        return items;
      },
    },
    addLabels: relabelling('Add labels', [labels], (addLabelIds) => ({ addLabelIds })),
    removeLabels: relabelling('Remove labels', [labels], (removeLabelIds) => ({ removeLabelIds })),
    markAsRead: relabelling('Mark as read', [], () => ({ removeLabelIds: ['UNREAD'] })),
    markAsUnread: relabelling('Mark as unread', [], () => ({ addLabelIds: ['UNREAD'] })),
  },
  draft: {
    create: {
      label: 'Create',
      properties: [
        text('subject', 'Subject'),
        ...body(['text', 'html']),
        collection('options', 'Options', [
          text('sendTo', 'To'),
          text('threadId', 'Thread id'),
          text('fromAlias', 'From'),
          ...sendingOptions,
        ]),
      ],
      async act(mailbox, { item, parameters }, { files }) {
        const { senderName, threadId } = parameters.options;
        const raw = await rawOf(
          mailbox,
          { ...draftOf(parameters, item, files), ...(threadId && (await lastOf(mailbox, threadId))) },
          senderName,
        );
        return {
          json: await mailbox.call('POST', 'drafts', { json: { message: { raw, threadId: threadId || undefined } } }),
        };
      },
    },
  },
  label: {
    getAll: {
      label: 'List',
      properties: paging,
      act: async (mailbox, { parameters }) =>
        (await mailbox.labels()).slice(0, parameters.limit).map((json) => ({ json })),
    },
  },
};
