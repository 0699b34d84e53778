import type { RunScope, SlowPath } from '@millrace/expressions';
import type { Item, JsonObject } from '@millrace/workflow';
import type { NodeContext } from './context.ts';
import { type FileDetails, type Files, filesIn } from './files.ts';
import type { NodeType } from './node-type.ts';
import { evaluateDeferred, PreparedNode } from './parameters/prepared-node.ts';
import type { NodeResult, Outputs } from './result.ts';

export interface NodeTest {
  /** Default: the newest. */
  version?: number;
  /** As in workflow JSON. Expressions may use `$json` and `$input`, on the fast path. */
  parameters?: Record<string, unknown>;
  /** The JSON of the first input's items; or give `inputs`. */
  items?: JsonObject[];
  inputs?: Item[][];
  /** In place of `items`: one item with these files, by key. */
  files?: Record<string, FileDetails & { content: Uint8Array | string }>;
  /** Replaces parts of the context, such as `http` or `runCode`. */
  context?: Partial<NodeContext<unknown>>;
}

const blobs: Buffer[] = [];
const keep = (content: Uint8Array): string => String(blobs.push(Buffer.from(content)) - 1);

/** The files of all runs in a test file. */
export const testFiles: Files = filesIn({
  put: (content) => Promise.resolve(keep(content)),
  get: (key) => Promise.resolve(blobs[Number(key)]!),
  async putStream(source) {
    const content = Buffer.concat(await Array.fromAsync(source));
    return { key: keep(content), bytes: content.length };
  },
  async *stream(key) {
    yield blobs[Number(key)]!;
  },
});

function missing(what: string): () => never {
  return () => {
    throw new Error(`This test gives the node no ${what}`);
  };
}

/** An object that has only the given members. Any other throws when it is called. */
function only<T extends object>(members: Partial<T>): T {
  return new Proxy(members, {
    get: (target, key) => (key in target ? Reflect.get(target, key) : missing(String(key))) as unknown,
  }) as T;
}

/** Items are shared between node runs, so a node that changes its input must fail its test. */
function frozen<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

export function prepareNode(type: NodeType, { version, parameters = {} }: NodeTest): PreparedNode {
  const typeVersion = version ?? Math.max(...type.description.version);
  return new PreparedNode(
    { name: 'Node', type: type.description.name, typeVersion, position: [0, 0], parameters },
    type,
  );
}

/** Runs one node once, without the engine. Throws what publishing would refuse. */
export async function runNode(type: NodeType, test: NodeTest): Promise<NodeResult> {
  const prepared = prepareNode(type, test);
  if (prepared.problems.length > 0) throw new Error(prepared.problems.join('\n'));
  const given = Object.entries(test.files ?? {}).map(
    async ([key, file]) => [key, await testFiles.write(Buffer.from(file.content), file)] as const,
  );
  const withFiles = test.files && [[{ json: {}, binary: Object.fromEntries(await Promise.all(given)) }]];
  const inputs = frozen<Item[][]>(test.inputs ?? withFiles ?? [(test.items ?? [{}]).map((json) => ({ json }))]);
  const items = inputs[0] ?? [];
  const version = prepared.node.typeVersion;
  const slowPath = only<SlowPath>({});
  const scope = only<RunScope>({
    facts: {
      workflow: { id: 'test', name: 'Test', active: true },
      isolationKey: 'test',
      executionId: '1',
      mode: 'webhook',
      nodeName: 'Node',
      nodeVersion: version,
      runIndex: 0,
      prevNode: { name: 'Start', outputIndex: 0, runIndex: 0 },
      timezone: 'UTC',
    },
    input: (index = 0) => inputs[index] ?? [],
    warn: () => {},
  });
  return await type.run?.(
    only<NodeContext<unknown>>({
      version,
      onError: 'stopWorkflow',
      timezone: 'UTC',
      inputs,
      items,
      carry: undefined,
      typed: prepared.parameters,
      pending: (limit) => [...items.keys()].slice(0, limit),
      parameters: async (index = 0) => (await prepared.evaluate(scope, [index], slowPath))(index),
      parametersFor: (indexes) => prepared.evaluate(scope, indexes, slowPath),
      evaluate: (deferred, index, variables) => evaluateDeferred(deferred, scope, index, slowPath, variables),
      files: testFiles,
      idempotencyKey: (index) => `test-${index}`,
      warn: () => {},
      ...test.context,
    }),
  );
}

/** The outputs of `runNode`. Throws the first failure of an item. */
export async function itemOutputs(type: NodeType, test: NodeTest): Promise<Item[][]> {
  const { outputs, failures } = (await runNode(type, test)) as Outputs;
  if (failures?.[0]) throw failures[0].error;
  return outputs;
}

/** The JSON of `itemOutputs`. */
export async function jsonOutputs(type: NodeType, test: NodeTest): Promise<JsonObject[][]> {
  return (await itemOutputs(type, test)).map((items) => items.map(({ json }) => json));
}
