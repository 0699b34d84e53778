import {
  actOnItems,
  type ApiCall,
  callApi,
  choice,
  type Fault,
  flag,
  headersFrom,
  isObject,
  type JsonObject,
  jsonParameter,
  type NodeType,
  type Pair,
  parseForRewriting,
  requestOptions,
  requiredText,
  rows,
  selector,
  shownWhen,
  text,
  toText,
} from '@millrace/node-kit';

const CREDENTIAL_TYPES = {
  none: undefined,
  basicAuth: 'httpBasicAuth',
  customAuth: 'httpCustomAuth',
  digestAuth: 'httpDigestAuth',
  headerAuth: 'httpHeaderAuth',
  queryAuth: 'httpQueryAuth',
  oAuth2: 'oAuth2Api',
};
const FORMATS = { graphql: 'The bare query', json: 'JSON' };

interface Parameters {
  authentication: keyof typeof CREDENTIAL_TYPES;
  requestMethod: 'GET' | 'POST';
  endpoint: string;
  allowUnauthorizedCerts: boolean;
  requestFormat?: keyof typeof FORMATS;
  query: string;
  variables?: unknown;
  operationName?: string;
  dataPropertyName?: string;
  headerParametersUi: { parameter?: Pair[] };
}

function callOf(parameters: Parameters): ApiCall {
  const { requestMethod: method, endpoint: url, query, requestFormat, operationName } = parameters;
  const headers = headersFrom(parameters.headerParametersUi.parameter ?? []);
  const lenient = parameters.allowUnauthorizedCerts && { allowUnauthorizedCerts: true };
  const call = { method, url, headers, credentialType: CREDENTIAL_TYPES[parameters.authentication], ...lenient };
  if (method === 'GET') return { ...call, query: { query } };
  if (requestFormat === 'graphql')
    return { ...call, body: query, headers: { 'content-type': 'application/graphql', ...headers } };
  const variables = jsonParameter(parameters.variables, 'variables', parseForRewriting) ?? {};
  return { ...call, json: { query, variables, operationName: operationName || null } };
}

function faultOf({ errors }: JsonObject): Fault | undefined {
  if (!Array.isArray(errors) || errors.length === 0) return undefined;
  return { message: errors.map((error) => toText(isObject(error) ? error.message : error)).join(', ') };
}

export const graphql: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.graphql',
    displayName: 'GraphQL',
    description: 'Sends a query or a mutation. An answer with `errors` fails the item.',
    version: [1, 1.1],
    properties: [
      selector('authentication', 'Authentication', Object.keys(CREDENTIAL_TYPES)),
      choice('requestMethod', 'Method', ['POST', 'GET']),
      requiredText('endpoint', 'URL'),
      flag('allowUnauthorizedCerts', 'Accept a certificate that does not verify'),
      choice('requestFormat', 'Send as', FORMATS, { requestMethod: ['POST'], '@version': [1] }),
      {
        ...choice('requestFormat', 'Send as', FORMATS, { requestMethod: ['POST'], '@version': [1.1] }),
        default: 'json',
      },
      requiredText('query', 'Query'),
      ...shownWhen({ requestFormat: ['json'] }, [
        { name: 'variables', displayName: 'Variables', type: 'json', default: '' },
        text('operationName', 'Operation name'),
      ]),
      choice('responseFormat', 'Output', { json: 'JSON', string: 'Under one field' }),
      ...shownWhen({ responseFormat: ['string'] }, [requiredText('dataPropertyName', 'Output field', 'data')]),
      rows('headerParametersUi', 'Headers', 'parameter', [text('name', 'Name'), text('value', 'Value')]),
      requestOptions,
    ],
  },
  traits({ authentication }) {
    const type = CREDENTIAL_TYPES[authentication];
    return { effect: true, credentials: type ? [type] : [] };
  },
  run: (context) =>
    actOnItems(context, async ({ parameters, outside }) => {
      const reply = await callApi<JsonObject | JsonObject[]>(outside, callOf(parameters), faultOf);
      const key = parameters.dataPropertyName;
      return key === undefined ? [reply].flat().map((json) => ({ json })) : { json: { [key]: reply } };
    }),
};
