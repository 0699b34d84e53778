import {
  checkStatus,
  type Content,
  contentOf,
  fileContent,
  fileOf,
  headersFrom,
  isObject,
  type Item,
  type Json,
  jsonContent,
  type JsonObject,
  jsonParameter,
  type NodeContext,
  NodeError,
  type NodeType,
  type Outputs,
  parseForRewriting,
  parseJson,
  relink,
  type Reply,
  signJwt,
  workflowReply,
} from '@millrace/node-kit';
import { description, type Parameters } from './description.ts';

type Context = NodeContext<Parameters>;

export const respondToWebhook: NodeType<Parameters> = {
  description,
  traits: (parameters, version) => ({
    responds: true,
    outputs: hasResponseOutput(parameters, version) ? 2 : 1,
    outputNames: hasResponseOutput(parameters, version) ? ['input', 'response'] : undefined,
    credentials: parameters.respondWith === 'jwt' ? ['jwtAuth'] : [],
  }),
  run,
};

function hasResponseOutput({ enableResponseOutput = false }: Parameters, version: number): boolean {
  return version === 1.3 || enableResponseOutput;
}

async function run(context: Context): Promise<Outputs> {
  const parameters = await context.parameters(0);
  const { respondWith, redirectURL, options } = parameters;
  const isRedirect = respondWith === 'redirect';
  const pairs = options.responseHeaders?.entries ?? [];
  const headers = headersFrom(isRedirect ? [...pairs, { name: 'location', value: locationOf(redirectURL) }] : pairs);
  const status = checkStatus(options.responseCode ?? (isRedirect ? 307 : 200));
  const content = await contentFor(parameters, context);
  const reply = workflowReply(status, headers, content);
  const passed = context.items.map(relink);
  if (!hasResponseOutput(parameters, context.version)) return { outputs: [passed], reply };
  return { outputs: [passed, [responseItem(reply, headers, content)]], reply };
}

/** A header cannot hold all of Unicode, and a URL that is partly encoded already must not be encoded twice. */
function locationOf(url = ''): string {
  if (url === '') throw new NodeError('The URL to redirect to is empty', { parameter: 'redirectURL' });
  const isBareHost = /^[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]|$)/.test(url);
  return (isBareHost ? `https://${url}` : url).toWellFormed().replace(/\P{ASCII}+/gu, encodeURI);
}

function contentFor(parameters: Parameters, context: Context): Content | undefined | Promise<Content> {
  const { respondWith, responseBody, options } = parameters;
  const wrapped = (value: Json): Content => jsonContent(options.responseKey ? { [options.responseKey]: value } : value);
  switch (respondWith) {
    case 'firstIncomingItem':
      return wrapped(firstItem(context).json);
    case 'allIncomingItems':
      return wrapped(context.items.map(({ json }) => json));
    case 'json': {
      const value = jsonParameter(responseBody ?? undefined, 'responseBody', parseForRewriting);
      return value === undefined ? undefined : jsonContent(value);
    }
    case 'text':
      return contentOf(responseBody ?? undefined);
    case 'binary': {
      const item = firstItem(context);
      const key = parameters.inputFieldName ?? Object.keys(item.binary ?? {})[0] ?? 'data';
      return fileContent(fileOf(item, key));
    }
    case 'jwt':
      return tokenContent(parameters.payload, context);
    case 'noData':
    case 'redirect':
      return undefined;
  }
}

function firstItem({ items: [first] }: Context): Item {
  if (!first) throw new NodeError('There is no item to answer with');
  return first;
}

async function tokenContent(payload: unknown, context: Context): Promise<Content> {
  const claims = jsonParameter(payload, 'payload', parseJson);
  if (!isObject(claims)) throw new NodeError('The parameter "payload" must be a JSON object', { parameter: 'payload' });
  return jsonContent({ token: await signJwt(claims, await context.credential('jwtAuth')) });
}

/** A file's bytes stay out of the item; the file itself is on the first output. */
function responseItem({ status }: Reply, headers: Record<string, string>, content?: Content): Item {
  const response: JsonObject = {};
  if (typeof content?.body === 'string') {
    response.body = content.type.startsWith('application/json') ? parseJson(content.body) : content.body;
  }
  return { json: { response: { ...response, headers, statusCode: status } }, pairedItem: 0 };
}
