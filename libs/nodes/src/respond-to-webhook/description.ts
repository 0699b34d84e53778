import type { DisplayOptions, NodeDescription, Pair } from '@millrace/node-kit';
import { responseHeadersProperty } from '../webhook/index.ts';

export interface Parameters {
  enableResponseOutput?: boolean;
  respondWith: 'firstIncomingItem' | 'allIncomingItems' | 'json' | 'text' | 'binary' | 'noData' | 'redirect' | 'jwt';
  responseBody?: unknown;
  payload?: unknown;
  redirectURL?: string;
  inputFieldName?: string;
  options: { responseCode?: number; responseHeaders?: { entries?: Pair[] }; responseKey?: string };
}

function when(...kinds: Parameters['respondWith'][]): DisplayOptions {
  return { show: { '/respondWith': kinds } };
}

export const description: NodeDescription = {
  name: 'n8n-nodes-base.respondToWebhook',
  displayName: 'Respond to Webhook',
  description: 'Answers the request that started or resumed the execution, and passes its input on.',
  version: [1, 1.1, 1.2, 1.3, 1.4, 1.5],
  properties: [
    {
      name: 'enableResponseOutput',
      displayName: 'Add an output that describes the answer',
      type: 'boolean',
      default: false,
      noDataExpression: true,
      displayOptions: { show: { '@version': [{ _cnd: { gte: 1.4 } }] } },
    },
    {
      name: 'respondWith',
      displayName: 'Answer with',
      type: 'options',
      default: 'firstIncomingItem',
      noDataExpression: true,
      options: [
        { name: 'The first item', value: 'firstIncomingItem' },
        { name: 'All items', value: 'allIncomingItems' },
        { name: 'JSON', value: 'json' },
        { name: 'Text', value: 'text' },
        { name: 'A file', value: 'binary' },
        { name: 'No body', value: 'noData' },
        { name: 'A redirect', value: 'redirect' },
        { name: 'A signed token', value: 'jwt' },
      ],
    },
    {
      name: 'responseBody',
      displayName: 'JSON',
      type: 'json',
      default: '{ "myField": "value" }',
      displayOptions: when('json'),
    },
    {
      name: 'responseBody',
      displayName: 'Text',
      type: 'string',
      default: '',
      evaluation: 'keepType',
      displayOptions: when('text'),
    },
    {
      name: 'payload',
      displayName: 'Claims',
      type: 'json',
      default: '{ "myField": "value" }',
      displayOptions: when('jwt'),
    },
    {
      name: 'redirectURL',
      displayName: 'Redirect to',
      type: 'string',
      default: '',
      required: true,
      displayOptions: when('redirect'),
    },
    {
      name: 'responseDataSource',
      displayName: 'Which file',
      type: 'options',
      default: 'automatically',
      options: [
        { name: "The item's first", value: 'automatically' },
        { name: 'By name', value: 'set' },
      ],
      displayOptions: when('binary'),
    },
    {
      name: 'inputFieldName',
      displayName: 'File',
      type: 'string',
      default: 'data',
      required: true,
      displayOptions: { show: { responseDataSource: ['set'] } },
    },
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [
        { name: 'responseCode', displayName: 'Status code', type: 'number', default: 200 },
        responseHeadersProperty,
        {
          name: 'responseKey',
          displayName: 'Wrap in this field',
          type: 'string',
          default: '',
          displayOptions: when('firstIncomingItem', 'allIncomingItems'),
        },
        {
          name: 'enableStreaming',
          displayName: 'Stream the answer',
          description: 'Applies only behind a Webhook in streaming mode, which publishing refuses.',
          type: 'boolean',
          default: true,
        },
      ],
    },
  ],
};
