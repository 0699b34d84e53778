import {
  headerOf,
  headersFrom,
  type HttpRequest,
  isObject,
  jsonParameter,
  type NodeContext,
  NodeError,
  type Pair,
  pairsOf,
  parseJson,
  withQuery,
} from '@millrace/node-kit';
import qs from 'qs';
import { fileBodyOf, FORM_TYPE, textBodyOf } from './body.ts';
import { saverOf } from './download.ts';
import type { PageParameter, Parameters } from './parameters.ts';

/** One item's work. */
export interface Task {
  context: NodeContext<unknown>;
  index: number;
  parameters: Parameters;
}

/** How one page's request differs from the node's own. */
export interface Page {
  /** Counts from 0. */
  number: number;
  url?: string;
  updates: PageParameter[];
}

const ONLY_PAGE: Page = { number: 0, updates: [] };
const ACCEPT_JSON_FIRST = 'application/json, text/*;q=0.9, */*;q=0.8';

export async function requestOf(task: Task, page = ONLY_PAGE): Promise<HttpRequest> {
  const { context, index, parameters } = task;
  const { version } = context;
  const { contentType, options } = parameters;
  const own = headerPairsOf(task, page);
  const asForm = headerOf(headersFrom(own), 'content-type')?.startsWith(FORM_TYPE) ?? false;
  const input = { parameters, version, asForm, updates: updatesOf(page, 'body') };
  const hasFiles = contentType === 'binaryData' || contentType === 'multipart-form-data';
  const body = hasFiles ? fileBodyOf(input, context.items[index]!, context.files) : textBodyOf(input);

  const format = options.response?.response?.responseFormat;
  const accept = { name: 'accept', value: format === 'file' ? '*/*' : ACCEPT_JSON_FIRST };
  const type = { name: 'content-type', value: body?.type };
  const pairs = body?.isTypeFixed ? [accept, ...own, type] : [accept, type, ...own];
  const redirect = options.redirect?.redirect;
  const url = withQuery(page.url ?? parameters.url, queryOf(task, page));
  return {
    method: parameters.method,
    url,
    headers: headersFrom(pairs, { keepCase: options.lowercaseHeaders === false }),
    body: body?.content,
    saverFor: (head) => saverOf(context.files, url, head, format, page !== ONLY_PAGE),
    timeoutMs: options.timeout && options.timeout > 0 ? options.timeout : undefined,
    followRedirects: redirect?.followRedirects ?? version >= 4,
    maxRedirects: redirect?.maxRedirects,
    sendCredentialsOnCrossOriginRedirect: options.sendCredentialsOnCrossOriginRedirect,
    allowUnauthorizedCerts: options.allowUnauthorizedCerts,
    certificates: parameters.provideSslCertificates ? await context.credential('httpSslAuth') : undefined,
    proxy: options.proxy || undefined,
    credentialType: parameters.genericAuthType ?? parameters.nodeCredentialType,
  };
}

function updatesOf({ updates }: Page, type: PageParameter['type']): Pair[] {
  return updates.filter((update) => update.type === type);
}

function jsonPairs(value: unknown, parameter: string): Pair[] {
  const fields = jsonParameter(value, parameter, parseJson) ?? {};
  if (!isObject(fields)) throw new NodeError(`The parameter "${parameter}" must be a JSON object`, { parameter });
  return pairsOf(fields);
}

function headerPairsOf({ context, index, parameters }: Task, page: Page): Pair[] {
  const { jsonHeaders, headerParameters, options } = parameters;
  const pairs = [
    ...jsonPairs(jsonHeaders, 'jsonHeaders'),
    ...(headerParameters?.parameters ?? []),
    ...updatesOf(page, 'headers'),
  ];
  if (options.idempotencyHeader) {
    // A service that honours the key would answer every page with the first, if they shared one.
    const suffix = page.number > 0 ? `-${page.number}` : '';
    pairs.push({ name: options.idempotencyHeader, value: context.idempotencyKey(index) + suffix });
  }
  return pairs;
}

function queryOf({ context: { version }, parameters }: Task, page: Page): string {
  const { jsonQuery, queryParameters, options } = parameters;
  const pairs = [...jsonPairs(jsonQuery, 'jsonQuery'), ...(queryParameters?.parameters ?? [])];
  const updates = updatesOf(page, 'qs');
  if (pairs.length + updates.length === 0) return '';
  const keepsRepeats = version >= 4.3 || version < 3;
  const fields = new Map<string, unknown>();
  for (const [name, group] of Map.groupBy(pairs, (pair) => pair.name)) {
    fields.set(name, keepsRepeats && group.length > 1 ? group.flatMap(({ value }) => value) : group.at(-1)!.value);
  }
  for (const { name, value } of updates) fields.set(name, value);
  fields.delete('');
  return qs.stringify(Object.fromEntries(fields), { arrayFormat: options.queryParameterArrays ?? 'indices' });
}
