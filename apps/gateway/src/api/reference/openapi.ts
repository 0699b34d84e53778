import { RequestMethod, type Type } from '@nestjs/common';
import { HTTP_CODE_METADATA, METHOD_METADATA, PATH_METADATA, ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/internal';
import { z } from 'zod';
import { error } from './answers.ts';
import { OPERATION, type OperationDetails } from './operation.ts';

const BASE = '/api/v1';

type Schema = z.core.JSONSchema.BaseSchema;

export interface Call {
  method: string;
  path: string;
  summary: string;
  parameters: { name: string; in: 'path' | 'query'; required: boolean; schema: unknown }[];
  body?: { required: boolean; schema: Schema };
  status: number;
  answer?: Schema;
}

/** `z.json()` is recursive, and a reference inside one schema of many would point nowhere. */
function toSchema(schema: z.ZodType, io: 'input' | 'output'): Schema {
  const { $schema: _dialect, $defs: _definitions, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return JSON.parse(JSON.stringify(rest, (key, value: unknown) => (key === '$ref' ? undefined : value))) as Schema;
}

function argumentOf(controller: Type, name: string, kind: RouteParamtypes): z.ZodType | undefined {
  const all = (Reflect.getMetadata(ROUTE_ARGS_METADATA, controller, name) ?? {}) as Record<
    string,
    { schema?: z.ZodType }
  >;
  return Object.entries(all).find(([key]) => key.startsWith(`${kind}:`))?.[1].schema;
}

/** The calls of a controller, read from the decorators that serve them. */
export function callsOf(controller: Type): Call[] {
  const handlers = Object.entries(Object.getOwnPropertyDescriptors(controller.prototype));
  return handlers.flatMap(([name, { value: handler }]) => {
    const read = (key: string | symbol): unknown => Reflect.getMetadata(key, handler as object);
    const details = read(OPERATION) as OperationDetails | undefined;
    if (!details) return [];
    const method = RequestMethod[read(METHOD_METADATA) as RequestMethod].toLowerCase();
    const body = argumentOf(controller, name, RouteParamtypes.BODY);
    const { properties = {} } = toSchema(argumentOf(controller, name, RouteParamtypes.QUERY) ?? z.object({}), 'input');
    return [read(PATH_METADATA) as string].flat().map((tail): Call => {
      const route = `/${String(Reflect.getMetadata(PATH_METADATA, controller))}/${tail}`
        .replace(/\/+$/, '')
        .slice(BASE.length);
      const inPath = [...route.matchAll(/:(\w+)/g)].map((match) => match[1]!);
      return {
        method,
        path: route.replace(/:(\w+)/g, '{$1}'),
        summary: details.summary,
        parameters: [
          ...inPath.map((each) => ({ name: each, in: 'path' as const, required: true, schema: { type: 'string' } })),
          ...Object.entries(properties).map(([each, schema]) => ({
            name: each,
            in: 'query' as const,
            required: false,
            schema,
          })),
        ],
        body: body && { required: !body.safeParse(undefined).success, schema: toSchema(body, 'input') },
        status: (read(HTTP_CODE_METADATA) as number | undefined) ?? (method === 'post' ? 201 : 200),
        answer: details.answer && toSchema(details.answer, 'output'),
      };
    });
  });
}

export function groupOf({ path }: Call): string {
  return path.split('/')[1]!;
}

export function openApiOf(calls: Call[]): object {
  const json = (schema: object | undefined): object | undefined => schema && { 'application/json': { schema } };
  const operation = (call: Call): object => ({
    operationId: call.method + call.path.replace(/\W+(\w?)/g, (_, letter: string) => letter.toUpperCase()),
    summary: call.summary,
    tags: [groupOf(call)],
    parameters: call.parameters,
    requestBody: call.body && { required: call.body.required, content: json(call.body.schema) },
    responses: {
      [call.status]: { description: 'Done', content: json(call.answer) },
      default: { description: 'Refused', content: json({ $ref: '#/components/schemas/Error' }) },
    },
  });
  const paths = [...Map.groupBy(calls, ({ path }) => path)];
  return {
    openapi: '3.1.0',
    info: { title: 'Millrace API', version: '1' },
    servers: [{ url: BASE }],
    security: [{ key: [] }],
    paths: Object.fromEntries(
      paths.map(([path, same]) => [path, Object.fromEntries(same.map((call) => [call.method, operation(call)]))]),
    ),
    components: {
      securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-N8N-API-KEY' } },
      schemas: { Error: toSchema(error, 'output') },
    },
  };
}
