import { buffer } from 'node:stream/consumers';
import { type HttpRequest, type HttpResponse, isStreamed, type Reply, toNodeError, toText } from '@millrace/node-kit';
import { Context, type StepState, type Turn } from '@millrace/steps';
import { isObject, type Item, type Json, type JsonObject, NodeError, parseJson } from '@millrace/workflow';

// A call is what an effect would send for one item, as plain data, without its credential. HTTP Request and Code reach
// the outside only through `context.http`, so they can be run against a stand-in. No other effect is ever run: its
// call is its parameters, evaluated.

const HTTP_REQUEST = 'n8n-nodes-base.httpRequest';
const MONGO_DB = 'n8n-nodes-base.mongoDb';
export const REMOVE_DUPLICATES = 'n8n-nodes-base.removeDuplicates';
const CODE = /^n8n-nodes-base\.(?:code|function|functionItem)$/;
const LARGEST_BODY = 1024 * 1024;
const NEVER = new AbortController().signal;

export function speaksHttp({ node, traits }: Turn): boolean {
  return traits.effect === true && (node.type === HTTP_REQUEST || CODE.test(node.type));
}

/** A node's context, in which `answer` takes the place of the network. */
export class Offline extends Context {
  constructor(
    step: StepState,
    turn: Turn,
    signal: AbortSignal,
    private readonly answer: (request: HttpRequest) => Promise<HttpResponse>,
    private readonly only?: number,
  ) {
    super(step, turn, signal);
  }

  override pending(limit?: number): number[] {
    return this.only === undefined ? super.pending(limit) : [this.only];
  }

  override http(request: HttpRequest): Promise<HttpResponse> {
    return this.answer(request);
  }

  override async credential(): Promise<JsonObject> {
    return {};
  }
}

async function textOf({ body }: HttpRequest): Promise<string | undefined> {
  if (isStreamed(body)) return body.bytes > LARGEST_BODY ? `${body.bytes} bytes` : String(await buffer(body.open()));
  return typeof body === 'object' ? Buffer.from(body).toString() : body;
}

function bodyAsData(text: string, type = ''): Json {
  if (type.startsWith('application/x-www-form-urlencoded')) return Object.fromEntries(new URLSearchParams(text));
  try {
    return type.includes('json') ? parseJson(text) : text;
  } catch {
    return text;
  }
}

export function describeReply({ status, headers, body, file }: Reply): JsonObject {
  return {
    status,
    headers,
    ...(body !== undefined && { body: bodyAsData(body, headers['content-type']) }),
    ...(file && { file }),
  };
}

export async function describeRequest(request: HttpRequest): Promise<JsonObject> {
  const { method, url } = request;
  const headers = Object.fromEntries(new Headers(request.headers));
  let text = await textOf(request);
  // A boundary is new each time, and says nothing.
  const boundary = /; boundary=(.+)/.exec(headers['content-type'] ?? '')?.[1];
  if (boundary) [headers['content-type'], text] = ['multipart/form-data', text?.replaceAll(boundary, 'boundary')];
  const query = Object.fromEntries(URL.parse(url)?.searchParams ?? []);
  return {
    method,
    url,
    query,
    headers,
    ...(text !== undefined && { body: bodyAsData(text, headers['content-type']) }),
  };
}

async function firstRequest(step: StepState, turn: Turn, index: number): Promise<JsonObject> {
  let call: JsonObject | undefined;
  const note = async (request: HttpRequest): Promise<never> => {
    call ??= await describeRequest(request);
    throw new NodeError('The request was noted, and not sent');
  };
  const result = await turn.prepared.type!.run!(new Offline(step, turn, NEVER, note, index));
  return call ?? { error: (result && 'failures' in result && result.failures?.[0]?.error.message) || 'No request' };
}

/** Some nodes send the item itself, which their parameters do not show. */
function sendsItem({ node, prepared: { parameters, traits } }: Turn): boolean {
  const mapsFields = typeof parameters.columns === 'string' || JSON.stringify(parameters).includes('"autoMap');
  return CODE.test(node.type) || traits.calls !== undefined || mapsFields;
}

/** MongoDB writes the fields that it names, or all. */
function documentOf({ fields, updateKey = '' }: JsonObject, json: JsonObject): JsonObject | undefined {
  if (fields === undefined) return undefined;
  if (toText(fields).trim() === '') return json;
  const names = new Set([fields, updateKey].flatMap((list) => toText(list).split(',')).map((name) => name.trim()));
  for (const name of names) names.add(name.split(/[.[]/)[0]!);
  return Object.fromEntries(Object.entries(json).filter(([key]) => names.has(key)));
}

/** A query is shown as one text, with its values in their places. */
function joinPieces(_key: string, value: unknown): unknown {
  if (!isObject(value) || !Array.isArray(value.texts) || !Array.isArray(value.values)) return value;
  const { texts, values } = value;
  return texts.map((text, at) => toText(text) + toText(values[at])).join('');
}

function filesOf({ binary }: Item): JsonObject | undefined {
  return binary && { files: Object.fromEntries(Object.entries(binary).map(([key, { id }]) => [key, id])) };
}

/** One for each of the items. A parameter that cannot be evaluated gives `{error}`. */
export async function describeCalls(step: StepState, turn: Turn, indexes: number[]): Promise<JsonObject[]> {
  const calls: JsonObject[] = [];
  if (turn.node.type === HTTP_REQUEST) {
    for (const index of indexes) calls.push(await firstRequest(step, turn, index));
    return calls;
  }
  const parametersOf = await new Context(step, turn, NEVER).parametersFor(indexes);
  const showsItem = sendsItem(turn);
  return indexes.map((index): JsonObject => {
    const item = turn.inputs[0]![index] ?? { json: {} };
    try {
      const parameters = JSON.parse(JSON.stringify(parametersOf(index), joinPieces)) as JsonObject;
      const sent = turn.node.type === MONGO_DB ? documentOf(parameters, item.json) : showsItem && item.json;
      return { ...parameters, ...(sent && { item: sent }), ...filesOf(item) };
    } catch (thrown) {
      return { error: toNodeError(thrown).message };
    }
  });
}
