import { isObject, type Json, type JsonObject, parseJson } from '@millrace/workflow';
import { actOnItems, type Task } from './actions.ts';
import { allPages, callApi, type FaultReader, pathSegment } from './api-call.ts';
import type { AnyCredential } from './credential.ts';
import type { NodeDescription, Property } from './description.ts';
import { readField } from './field-path.ts';
import type { NodeType } from './node-type.ts';
import { toText } from './parameters/coerce.ts';
import { selector, shownWhen } from './properties.ts';
import { requestOptions } from './request-options.ts';
import { jsonParameter } from './typed-json.ts';

/** Each property is a parameter of the node, and is sent under its own name. A `collection` sends its members. */
export interface RestOperation {
  displayName: string;
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** After the base URL. `{name}` stands for one of `pathParameters`, encoded. */
  path: string;
  pathParameters?: Property[];
  query?: Property[];
  /** Sent as a JSON object. */
  body?: Property[];
  /** The field of the reply that holds the item or the list of items. Default: the whole reply. */
  items?: string;
  /** Reads every page: the reply's field `next` goes into the query as `parameter`, until it is empty. */
  paging?: { next: string; parameter: string };
}

export interface RestDeclaration extends Pick<NodeDescription, 'name' | 'displayName' | 'description'> {
  credential?: AnyCredential;
  /** A function gets the credential's data. */
  baseUrl: string | ((data: JsonObject) => string);
  /** The first is the default. */
  operations: Record<string, RestOperation>;
  faultOf?: FaultReader;
}

/** A node that makes one plain REST call for each item. Calls other than GET carry an `Idempotency-Key`. */
export function restNode(declaration: RestDeclaration): NodeType<JsonObject> {
  const { name, displayName, description, credential, operations } = declaration;
  const entries = Object.entries(operations);
  const properties = [
    selector('operation', 'Operation', Object.fromEntries(entries.map(([key, each]) => [key, each.displayName]))),
    ...entries.flatMap(([key, { pathParameters = [], query = [], body = [] }]) =>
      shownWhen({ operation: [key] }, [...pathParameters, ...query, ...body]),
    ),
    requestOptions,
  ];
  return {
    description: { name, displayName, description, version: [1], properties },
    credentials: credential && [credential],
    traits: () => ({ effect: true, credentials: credential && [credential.name] }),
    run: (context) =>
      actOnItems(context, async (task) => {
        const found = await perform(declaration, task, context.idempotencyKey(task.index));
        return found.map((entry) => ({ json: isObject(entry) ? entry : { data: entry } }));
      }),
  };
}

async function perform(declaration: RestDeclaration, task: Task<JsonObject>, key: string): Promise<Json[]> {
  const { baseUrl, credential, operations, faultOf } = declaration;
  const { parameters, outside } = task;
  const { method, path, query = [], body, items, paging } = operations[parameters.operation as string]!;
  const base =
    typeof baseUrl === 'string' ? baseUrl : baseUrl(credential ? await outside.credential(credential.name) : {});
  const call = {
    method,
    url:
      base.replace(/\/+$/, '') + path.replace(/\{(\w+)\}/g, (_, name: string) => pathSegment(parameters[name], name)),
    headers: method === 'GET' ? undefined : { 'idempotency-key': key },
    json: body && valuesOf(body, parameters),
    credentialType: credential?.name,
  };
  return allPages(async (cursor) => {
    const page = paging && cursor ? { [paging.parameter]: cursor } : {};
    const reply = await callApi(outside, { ...call, query: { ...valuesOf(query, parameters), ...page } }, faultOf);
    return {
      entries: [(items ? readField(reply, items) : reply) ?? []].flat(),
      next: paging && toText(readField(reply, paging.next) || ''),
    };
  });
}

function valuesOf(properties: Property[], given: JsonObject): Record<string, unknown> {
  return Object.fromEntries(
    properties.flatMap((property) => {
      const { name } = property;
      const value = given[name];
      if (value === undefined) return [];
      if (property.type === 'collection') return Object.entries(valuesOf(property.options, value as JsonObject));
      return [[name, property.type === 'json' ? jsonParameter(value, name, parseJson) : value]];
    }),
  );
}
