// `@millrace/node-kit/testing`, as a package sees it. Credentials sign and connect as they do on a server.

import { Readable } from 'node:stream';
import { type CredentialSource, NodeOutside } from '@millrace/catalog';
import { credentialTypes, typeDefinedBy, withDefaults } from '@millrace/credentials';
import {
  type CredentialDefinition,
  type HttpRequest,
  type IncomingRequest,
  type Item,
  itemOfEvent,
  type Json,
  type JsonObject,
  type NodeType,
  type Outputs,
  type Outside,
  type PreparedNode,
  type Reception,
  type SourceContext,
} from '@millrace/node-kit';
import { prepareNode, runNode, testFiles } from '@millrace/node-kit/testing';
import { Outbound } from '@millrace/outbound';
import { guarded } from './guarded.ts';

const MOST_BYTES = 256 * 1024 * 1024;

export { testFiles };

export interface Setup {
  /** Default: the newest. */
  version?: number;
  /** As in workflow JSON. Expressions may use paths, operators and simple methods on `$json`. */
  parameters?: Record<string, unknown>;
  /** Data by type. An OAuth2 credential's token is `test-token`. */
  credentials?: Record<string, JsonObject>;
  /** Answers each HTTP call, after it is signed. Without it calls are made, to public addresses and loopback. */
  respond?(request: HttpRequest): { status?: number; headers?: Record<string, string>; json?: Json };
}

function credentialsOf({ credentials = [] }: NodeType, given: Record<string, JsonObject>): CredentialSource {
  const own = (credentials as CredentialDefinition[]).map(
    (definition) => [definition.name, typeDefinedBy(definition)] as const,
  );
  const types = new Map([...credentialTypes, ...own]);
  return {
    credentialTypes: types,
    grants: { accessToken: async () => 'test-token' },
    async credentialOf(_node, name) {
      const type = types.get(name);
      if (!type || !given[name]) throw new Error(`The test gives no credential of type ${name}`);
      return withDefaults(type.definition, type.schema.parse(given[name]) as JsonObject);
    },
  };
}

async function withOutside<T>(
  type: NodeType,
  setup: Setup,
  use: (outside: Outside, prepared: PreparedNode) => Promise<T>,
): Promise<T> {
  const { credentials = {} } = setup;
  const prepared = prepareNode(type, setup);
  if (prepared.problems.length > 0) throw new Error(prepared.problems.join('\n'));
  const outbound = new Outbound({ allow: ['127.0.0.0/8', '::1'], maxResponseBytes: MOST_BYTES });
  const node = { credentials: Object.fromEntries(Object.keys(credentials).map((id) => [id, { id }])) };
  const real = new NodeOutside(credentialsOf(type, credentials), outbound, node, undefined, async (request) => {
    if (!setup.respond) return outbound.request(request);
    const { status = 200, headers = {}, json = {} } = setup.respond(request);
    return { status, statusMessage: '', headers, body: Buffer.from(JSON.stringify(json)) };
  });
  const outside = {
    credential: real.credential.bind(real),
    http: real.http.bind(real),
    withClient: real.withClient.bind(real),
  };
  return use(outside, prepared).finally(() => outbound.close());
}

/** Gives the first output, and throws the first failure. Pauses between batches are skipped. */
export function runAction(type: NodeType, setup: Setup & { items?: JsonObject[] }): Promise<Item[]> {
  return withOutside(type, setup, async (outside, { traits }) => {
    const output: Item[] = [];
    let rest = [...(setup.items ?? [{}]).keys()];
    let carry: Json | undefined;
    do {
      const context = {
        ...(traits.effect ? outside : { credential: (name: string) => outside.credential(name) }),
        carry,
        maxFileBytes: MOST_BYTES,
        pending: (limit?: number) => rest.slice(0, limit),
      };
      const { outputs, failures, progress } = (await runNode(guarded(type), { ...setup, context })) as Outputs;
      if (failures?.[0]) throw failures[0].error;
      for (const item of outputs[0] ?? []) output.push(item);
      [rest, carry] = [progress ? rest.slice(progress.done) : [], progress?.carry];
    } while (rest.length > 0);
    return output;
  });
}

export interface Fetched {
  /** The items of each execution. */
  executions: Item[][];
  position: Json | undefined;
}

/** Polls once, or listens until `count` executions have started. Give the `position` to the next call. */
export function runTrigger(type: NodeType, setup: Setup & { position?: Json; count?: number }): Promise<Fetched> {
  return withOutside(type, setup, async (outside, { node, parameters }) => {
    const { trigger } = type;
    if (trigger?.on !== 'poll' && trigger?.on !== 'stream')
      throw new Error('The node is no polling or streaming trigger');
    const stop = new AbortController();
    const executions: Item[][] = [];
    const context: SourceContext<unknown> = {
      ...outside,
      parameters,
      version: node.typeVersion,
      since: Date.now(),
      position: setup.position,
      signal: stop.signal,
      async emit(lists, position = context.position) {
        for (const events of lists.filter(({ length }) => length > 0)) {
          executions.push(await Promise.all(events.map(async (event) => itemOfEvent(event, testFiles))));
        }
        context.position = position;
        if (trigger.on === 'stream' && executions.length >= (setup.count ?? 1)) stop.abort();
      },
    };
    await (trigger.on === 'poll' ? trigger.poll(context) : trigger.listen(context));
    return { executions, position: context.position };
  });
}

/** Has a webhook trigger take a POST. Header names are in lower case. */
export function sendRequest(
  type: NodeType,
  setup: Setup & { headers?: Record<string, string>; body: string },
): Promise<Reception> {
  return withOutside(type, setup, (outside, { node, parameters }) => {
    const body = Buffer.from(setup.body);
    const request: IncomingRequest = {
      method: 'POST',
      url: 'http://localhost/webhook/test',
      query: '',
      params: {},
      headers: setup.headers ?? {},
      ip: '127.0.0.1',
      body: async () => body,
      stream: () => Readable.from([body]),
      expand: (make) => make(),
      limits: { bodyBytes: MOST_BYTES, fileBytes: MOST_BYTES, uploadBytes: MOST_BYTES },
    };
    return type.webhook!.receive(request, {
      parameters,
      nodeType: node.type,
      version: node.typeVersion,
      timezone: 'UTC',
      hasResponder: false,
      nodesBefore: () => [],
      nodesAfter: () => [],
      files: testFiles,
      credential: (name) => outside.credential(name),
      outside: () => outside,
    });
  });
}
