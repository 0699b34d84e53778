import {
  type Additions,
  basicAuthorization,
  headerOf,
  headersFrom,
  type HttpRequest,
  isObject,
  type JsonObject,
  mediaTypeOf,
  NodeError,
  pairsOf,
  parseForRewriting,
  parseJson,
  withQuery,
} from '@millrace/node-kit';
import qs from 'qs';
import type { CustomAuth, DataOf, TypeName } from './credential-types.ts';
import { services } from './services.ts';

export function authorization(value: string): Additions {
  return { headers: [{ name: 'authorization', value }] };
}

const byType: { [Name in TypeName]?: (data: DataOf<Name>) => Additions } = {
  httpBasicAuth: ({ user, password = '' }) => authorization(basicAuthorization(user, password)),
  httpBearerAuth: ({ token }) => authorization(`Bearer ${token}`),
  httpHeaderAuth: (header) => ({ headers: [header] }),
  httpMultipleHeadersAuth: ({ headers }) => ({ headers: headers.values }),
  httpQueryAuth: ({ name, value }) => ({ query: { [name]: value } }),
  httpCustomAuth({ json }) {
    const { headers = {}, qs: query, body } = parseJson(json) as CustomAuth;
    return { headers: pairsOf(headers), query, body };
  },
};

/** `data` has passed its type's schema. */
export function additionsOf(type: string, data: JsonObject): Additions {
  const service = services.get(type);
  if (service) {
    const { field, place, headers = {} } = service;
    if ('query' in place) return { query: { [place.query]: data[field]! } };
    const optional = Object.entries(headers).map(([key, name]) => ({ name, value: data[key] || undefined }));
    return { headers: [{ name: place.header, value: `${place.prefix ?? ''}${data[field] as string}` }, ...optional] };
  }
  if (!Object.hasOwn(byType, type)) throw new NodeError(`A credential of type ${type} cannot sign an HTTP request`);
  return byType[type as TypeName]!(data as never);
}

/** The credential's values win over the request's own. */
export function signed(
  request: HttpRequest,
  { headers = [], query, body = {}, url = request.url }: Additions,
): HttpRequest {
  const base = Object.keys(body).length > 0 ? withFields(request, body) : request;
  return {
    ...base,
    url: withQuery(url, qs.stringify(query)),
    headers: headersFrom([...pairsOf(base.headers ?? {}), ...headers], { keepCase: true }),
    unsigned: request,
  };
}

function withFields(request: HttpRequest, fields: JsonObject): HttpRequest {
  const { headers = {}, body } = request;
  const { type } = mediaTypeOf(headerOf(headers, 'content-type'));
  if (body === undefined) {
    return withFields({ ...request, headers: { 'content-type': 'application/json', ...headers }, body: '' }, fields);
  }
  if (typeof body === 'string' && type === 'application/x-www-form-urlencoded') {
    return { ...request, body: [body, qs.stringify(fields)].filter(Boolean).join('&') };
  }
  const own = typeof body === 'string' && type.endsWith('json') ? parseForRewriting(body || '{}') : undefined;
  if (!isObject(own)) {
    throw new NodeError("The credential's body fields can be added only to a JSON object or a URL-encoded form");
  }
  return { ...request, body: JSON.stringify({ ...own, ...fields }) };
}
