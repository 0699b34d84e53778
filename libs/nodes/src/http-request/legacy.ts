// Versions 1 and 2: their properties, and what these mean in the parameters of later versions.

import {
  choices,
  flag,
  isObject,
  jsonParameter,
  NodeError,
  type Pair,
  pairsOf,
  parseJson,
  type Property,
  shownWhen,
} from '@millrace/node-kit';
import type { BodyPair, Parameters } from './parameters.ts';
import { connectionOptions, methods, pairRows } from './property-shapes.ts';

type Rows = { parameter?: Pair[] };

export interface LegacyParameters extends Pick<Parameters, 'url' | 'genericAuthType' | 'nodeCredentialType'> {
  authentication: string;
  requestMethod: string;
  allowUnauthorizedCerts: boolean;
  responseFormat: 'json' | 'string' | 'file';
  dataPropertyName?: string;
  queryParametersUi?: Rows;
  headerParametersUi?: Rows;
  bodyParametersUi?: Rows;
  queryParametersJson?: unknown;
  headerParametersJson?: unknown;
  bodyParametersJson?: unknown;
  binaryPropertyName?: string;
  options: Pick<
    Parameters['options'],
    'timeout' | 'proxy' | 'idempotencyHeader' | 'sendCredentialsOnCrossOriginRedirect'
  > & {
    batchInterval?: number;
    batchSize?: number;
    bodyContentType?: 'json' | 'raw' | 'multipart-form-data' | 'form-urlencoded';
    bodyContentCustomMimeType?: string;
    followAllRedirects?: boolean;
    followRedirect?: boolean;
    fullResponse?: boolean;
    ignoreResponseCode?: boolean;
    splitIntoItems?: boolean;
    useQueryString?: boolean;
  };
}

const CREDENTIAL_TYPES = new Map([
  ['basicAuth', 'httpBasicAuth'],
  ['digestAuth', 'httpDigestAuth'],
  ['headerAuth', 'httpHeaderAuth'],
  ['queryAuth', 'httpQueryAuth'],
  ['oAuth2', 'oAuth2Api'],
]);
const METHODS_WITH_BODY = ['POST', 'PUT', 'PATCH', 'DELETE'];

const optionProperties: Property[] = [
  { name: 'batchSize', displayName: 'Items in a batch', type: 'number', default: 50 },
  { name: 'batchInterval', displayName: 'Pause between batches (ms)', type: 'number', default: 1000 },
  {
    name: 'bodyContentType',
    displayName: 'Kind of body',
    type: 'options',
    default: 'json',
    options: choices({
      json: 'JSON',
      raw: 'Text or a file',
      'multipart-form-data': 'Multipart form',
      'form-urlencoded': 'URL-encoded form',
    }),
  },
  { name: 'bodyContentCustomMimeType', displayName: 'Media type of the body', type: 'string', default: '' },
  flag('followRedirect', 'Follow redirects of GET and HEAD', true),
  flag('followAllRedirects', 'Follow redirects of every method'),
  flag('fullResponse', 'Include the status and headers'),
  flag('ignoreResponseCode', 'Treat any status as success'),
  flag('splitIntoItems', 'Split an array into items'),
  flag('useQueryString', 'Write an array in the query as a=1&a=2'),
  ...connectionOptions,
];

export const legacyProperties: Property[] = [
  {
    name: 'authentication',
    displayName: 'Authentication',
    type: 'options',
    default: 'none',
    noDataExpression: true,
    options: choices({
      none: 'None',
      basicAuth: 'Basic',
      digestAuth: 'Digest',
      headerAuth: 'Header',
      queryAuth: 'Query parameter',
      oAuth2: 'OAuth2',
    }),
    displayOptions: { show: { '@version': [1] } },
  },
  { name: 'requestMethod', displayName: 'Method', type: 'options', default: 'GET', options: methods },
  flag('allowUnauthorizedCerts', 'Accept any TLS certificate'),
  {
    name: 'responseFormat',
    displayName: 'Read the reply as',
    type: 'options',
    default: 'json',
    options: choices({ json: 'JSON', string: 'Text', file: 'A file' }),
  },
  ...shownWhen({ responseFormat: ['string', 'file'] }, [
    { name: 'dataPropertyName', displayName: 'Put it under', type: 'string', default: 'data' },
  ]),
  { ...flag('jsonParameters', 'Give the query, headers and body as JSON'), noDataExpression: true },
  ...shownWhen({ jsonParameters: [false] }, [
    pairRows('queryParametersUi', 'Query', 'parameter'),
    pairRows('headerParametersUi', 'Headers', 'parameter'),
    ...shownWhen({ requestMethod: METHODS_WITH_BODY }, [pairRows('bodyParametersUi', 'Body', 'parameter')]),
  ]),
  ...shownWhen({ jsonParameters: [true] }, [
    { name: 'queryParametersJson', displayName: 'Query', type: 'json', default: '' },
    { name: 'headerParametersJson', displayName: 'Headers', type: 'json', default: '' },
    ...shownWhen({ requestMethod: METHODS_WITH_BODY }, [
      { ...flag('sendBinaryData', 'Send a file'), noDataExpression: true },
    ]),
  ]),
  ...shownWhen({ sendBinaryData: [false] }, [
    { name: 'bodyParametersJson', displayName: 'Body', type: 'json', default: '' },
  ]),
  ...shownWhen({ sendBinaryData: [true] }, [
    {
      name: 'binaryPropertyName',
      displayName: 'File',
      description: 'For a multipart form: `part:file`, separated by commas.',
      type: 'string',
      default: 'data',
    },
  ]),
  { name: 'options', displayName: 'Options', type: 'collection', default: {}, options: optionProperties },
];

export function legacyCredentialType({
  authentication,
  genericAuthType,
  nodeCredentialType,
}: LegacyParameters): string | undefined {
  return genericAuthType ?? nodeCredentialType ?? CREDENTIAL_TYPES.get(authentication);
}

export function fromLegacy(legacy: LegacyParameters): Parameters {
  const { requestMethod: method, responseFormat, options } = legacy;
  const { batchSize = -1, batchInterval = 1000, followAllRedirects, followRedirect = true } = options;
  const mediaType = options.bodyContentCustomMimeType || undefined;
  return {
    method,
    url: legacy.url,
    genericAuthType: legacyCredentialType(legacy),
    queryParameters: { parameters: legacy.queryParametersUi?.parameter },
    jsonQuery: legacy.queryParametersJson,
    headerParameters: {
      parameters: [...(legacy.headerParametersUi?.parameter ?? []), { name: 'content-type', value: mediaType }],
    },
    jsonHeaders: legacy.headerParametersJson,
    ...(METHODS_WITH_BODY.includes(method) && bodyOf(legacy)),
    options: {
      ...options,
      allowUnauthorizedCerts: legacy.allowUnauthorizedCerts,
      batching: { batch: { batchSize, batchInterval } },
      queryParameterArrays: options.useQueryString ? 'repeat' : 'indices',
      redirect: {
        redirect: { followRedirects: followAllRedirects || (followRedirect && /^(?:GET|HEAD)$/.test(method)) },
      },
      response: {
        response: {
          responseFormat: responseFormat === 'string' ? 'text' : responseFormat,
          outputPropertyName: legacy.dataPropertyName,
          fullResponse: options.fullResponse,
          neverError: options.ignoreResponseCode,
          keepArray: !options.splitIntoItems,
        },
      },
    },
  };
}

function bodyOf({
  binaryPropertyName,
  bodyParametersJson: given,
  bodyParametersUi,
  options,
}: LegacyParameters): Partial<Parameters> {
  const { bodyContentType: contentType = 'json' } = options;
  if (binaryPropertyName !== undefined) {
    if (contentType !== 'multipart-form-data')
      return { contentType: 'binaryData', inputDataFieldName: binaryPropertyName };
    return { contentType, bodyParameters: { parameters: binaryPropertyName.split(',').map(filePart) } };
  }
  let pairs = bodyParametersUi?.parameter ?? [];
  if (given) {
    if (contentType === 'raw') return { contentType, body: given };
    if (contentType === 'json') return { contentType, specifyBody: 'json', jsonBody: given };
    const fields = jsonParameter(given, 'bodyParametersJson', parseJson);
    if (!isObject(fields)) throw new NodeError('The parameter "bodyParametersJson" must be a JSON object');
    pairs = pairsOf(fields);
  }
  return pairs.length > 0
    ? { contentType: contentType === 'raw' ? 'json' : contentType, bodyParameters: { parameters: pairs } }
    : {};
}

function filePart(entry: string): BodyPair {
  const [file = '', name = 'file'] = entry
    .split(':')
    .map((word) => word.trim())
    .reverse();
  return { name, value: undefined, inputDataFieldName: file };
}
