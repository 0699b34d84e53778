import type { NodeDescription, Pair, Property } from '@millrace/node-kit';
import { type IdempotencyOptions, idempotencyOptions } from './idempotency.ts';

/** What a node needs to take a request. The Wait node has these too. */
export interface RequestParameters {
  httpMethod: string | string[];
  path: string;
  authentication: 'none' | 'basicAuth' | 'headerAuth' | 'jwtAuth' | 'signature';
  responseMode: 'onReceived' | 'lastNode' | 'responseNode';
  responseCode?: number;
  responseData?: 'firstEntryJson' | 'allEntries' | 'firstEntryBinary' | 'noData';
  responseBinaryPropertyName?: string;
  options: IdempotencyOptions & {
    allowedOrigins?: string;
    binaryData?: boolean;
    binaryPropertyName?: string;
    ignoreBots?: boolean;
    ipWhitelist?: string;
    noResponseBody?: boolean;
    rawBody?: boolean;
    responseCode?: { values?: { responseCode: number | 'customCode'; customCode?: number } };
    responseContentType?: string;
    responseData?: string;
    responseHeaders?: { entries?: Pair[] };
    responsePropertyName?: string;
  };
}

/** These parameters are read in the gateway, which runs no user code. */
function withoutExpressions(property: Property): Property {
  switch (property.type) {
    case 'collection':
      return { ...property, noDataExpression: true, options: property.options.map(withoutExpressions) };
    case 'fixedCollection': {
      const options = property.options.map((group) => ({ ...group, values: group.values.map(withoutExpressions) }));
      return { ...property, noDataExpression: true, options };
    }
    default:
      return { ...property, noDataExpression: true };
  }
}

function allWithoutExpressions(properties: Property[]): Property[] {
  return properties.map(withoutExpressions);
}

const methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD'].map((value) => ({ name: value, value }));

export const methodProperty = withoutExpressions({
  name: 'httpMethod',
  displayName: 'Method',
  type: 'options',
  default: 'GET',
  options: methods,
});

export const authenticationProperty = withoutExpressions({
  name: 'authentication',
  displayName: 'Authentication',
  type: 'options',
  default: 'none',
  options: [
    { name: 'None', value: 'none' },
    { name: 'User and password', value: 'basicAuth' },
    { name: 'Header', value: 'headerAuth' },
    { name: 'JSON Web Token', value: 'jwtAuth' },
    { name: 'Signature of the body', value: 'signature' },
  ],
});

/** When to answer, and with what. The plain `responseCode` is for versions before 2. */
export const responseProperties = allWithoutExpressions([
  {
    name: 'responseMode',
    displayName: 'Answer',
    type: 'options',
    default: 'onReceived',
    options: [
      { name: 'At once', value: 'onReceived' },
      { name: 'From the last node', value: 'lastNode' },
      { name: 'From a Respond to Webhook node', value: 'responseNode' },
    ],
  },
  {
    name: 'responseCode',
    displayName: 'Status code',
    type: 'number',
    default: 200,
    displayOptions: { show: { '@version': [{ _cnd: { lt: 2 } }] }, hide: { responseMode: ['responseNode'] } },
  },
  {
    name: 'responseData',
    displayName: 'Answer with',
    type: 'options',
    default: 'firstEntryJson',
    options: [
      { name: "The first item's JSON", value: 'firstEntryJson' },
      { name: 'All items', value: 'allEntries' },
      { name: "The first item's file", value: 'firstEntryBinary' },
      { name: 'No body', value: 'noData' },
    ],
    displayOptions: { show: { responseMode: ['lastNode'] } },
  },
  {
    name: 'responseBinaryPropertyName',
    displayName: 'File to answer with',
    type: 'string',
    default: 'data',
    displayOptions: { show: { responseMode: ['lastNode'], responseData: ['firstEntryBinary'] } },
  },
]);

const atOnce = { show: { '/responseMode': ['onReceived'] } };
const fromJson = { show: { '/responseMode': ['lastNode'], '/responseData': ['firstEntryJson'] } };

export const responseHeadersProperty: Property = {
  name: 'responseHeaders',
  displayName: 'Headers of the answer',
  type: 'fixedCollection',
  default: {},
  typeOptions: { multipleValues: true },
  options: [
    {
      name: 'entries',
      displayName: 'Header',
      values: [
        { name: 'name', displayName: 'Name', type: 'string', default: '' },
        { name: 'value', displayName: 'Value', type: 'string', default: '', evaluation: 'keepType' },
      ],
    },
  ],
};

const statusProperty: Property = {
  name: 'responseCode',
  displayName: 'Status code',
  type: 'fixedCollection',
  default: {},
  displayOptions: { show: { '@version': [{ _cnd: { gte: 2 } }] }, hide: { '/responseMode': ['responseNode'] } },
  options: [
    {
      name: 'values',
      displayName: 'Status code',
      values: [
        {
          name: 'responseCode',
          displayName: 'Code',
          description: 'A number, or `customCode`.',
          type: 'string',
          default: 200,
          evaluation: 'keepType',
        },
        {
          name: 'customCode',
          displayName: 'Custom code',
          type: 'number',
          default: 200,
          displayOptions: { show: { responseCode: ['customCode'] } },
        },
      ],
    },
  ],
};

/** The members of the `options` collection. */
export const requestOptions = allWithoutExpressions([
  {
    name: 'allowedOrigins',
    displayName: 'Allowed origins',
    description: 'For CORS, separated by commas.',
    type: 'string',
    default: '*',
  },
  {
    name: 'binaryData',
    displayName: 'Keep every body as a file',
    type: 'boolean',
    default: false,
    displayOptions: { show: { '@version': [1] } },
  },
  {
    name: 'binaryPropertyName',
    displayName: 'Name for files',
    description: 'Uploads are numbered from 0.',
    type: 'string',
    default: 'data',
  },
  { name: 'ignoreBots', displayName: 'Refuse crawlers and link previews', type: 'boolean', default: false },
  {
    name: 'ipWhitelist',
    displayName: 'Allowed addresses',
    description: 'Addresses and ranges, separated by commas.',
    type: 'string',
    default: '',
  },
  { name: 'rawBody', displayName: 'Add the exact body as the file "data"', type: 'boolean', default: false },
  {
    name: 'noResponseBody',
    displayName: 'Answer without a body',
    type: 'boolean',
    default: false,
    displayOptions: atOnce,
  },
  { name: 'responseData', displayName: 'Text of the answer', type: 'string', default: '', displayOptions: atOnce },
  {
    name: 'responseContentType',
    displayName: 'Media type of the answer',
    type: 'string',
    default: '',
    displayOptions: fromJson,
  },
  {
    name: 'responsePropertyName',
    displayName: 'Field to answer with',
    type: 'string',
    default: 'data',
    displayOptions: fromJson,
  },
  responseHeadersProperty,
  statusProperty,
]);

export const description: NodeDescription = {
  name: 'n8n-nodes-base.webhook',
  displayName: 'Webhook',
  description: 'Starts the workflow when its URL is called.',
  version: [1, 1.1, 2, 2.1],
  properties: allWithoutExpressions([
    {
      name: 'multipleMethods',
      displayName: 'Take several methods',
      description: 'Each has an output of its own.',
      type: 'boolean',
      default: false,
    },
    { ...methodProperty, displayOptions: { show: { multipleMethods: [false] } } },
    {
      name: 'httpMethod',
      displayName: 'Methods',
      type: 'multiOptions',
      default: ['GET', 'POST'],
      options: methods,
      displayOptions: { show: { multipleMethods: [true] } },
    },
    {
      name: 'path',
      displayName: 'Path',
      description: 'A segment such as `:id` matches any text.',
      type: 'string',
      default: '',
    },
    authenticationProperty,
    ...responseProperties,
    {
      name: 'options',
      displayName: 'Options',
      type: 'collection',
      default: {},
      options: [...requestOptions, ...idempotencyOptions],
    },
  ]),
};
