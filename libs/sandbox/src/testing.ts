import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { RunFacts, RunScope } from '@millrace/expressions';
import type { CodeResult, CodeTask } from '@millrace/node-kit';
import { testFiles as files } from '@millrace/node-kit/testing';
import { type Item, type JsonObject, NodeError } from '@millrace/workflow';
import type { CodeRun } from './client/code-task.ts';
import { Sandbox, type SandboxOptions } from './sandbox.ts';

const BUILD_SCRIPT = new URL('../../../scripts/build-sandbox.js', import.meta.url).href;
/** Inside the checkout, where the Python interpreter's package can be found. */
const BUILDS = fileURLToPath(new URL('../../../.cache', import.meta.url));

export interface Built {
  open(options?: Partial<SandboxOptions>): Sandbox;
  /** Closes every sandbox, and deletes the build. */
  remove(): Promise<void>;
}

export async function buildForTests(): Promise<Built> {
  await mkdir(BUILDS, { recursive: true });
  const directory = await mkdtemp(join(BUILDS, 'sandbox-'));
  const build = 'import(process.argv[1]).then(({ buildSandbox }) => buildSandbox(process.argv[2]))';
  await promisify(execFile)(process.execPath, ['-e', build, BUILD_SCRIPT, directory]);
  const opened: Sandbox[] = [];
  return {
    open(options) {
      opened.push(
        new Sandbox({ directory, memoryMb: 128, expressionTimeoutMs: 20_000, codeTimeoutMs: 60_000, ...options }),
      );
      return opened.at(-1)!;
    },
    async remove() {
      await Promise.all(opened.map((sandbox) => sandbox.close()));
      await rm(directory, { recursive: true });
    },
  };
}

/** A run of "Node" over these rows. "Before" gave them in the opposite order, and no other node exists. */
export function scopeOf(rows: JsonObject[], facts?: Partial<RunFacts>): RunScope & { warnings: string[] } {
  const items: Item[] = rows.map((json) => ({ json }));
  const reversed = items.toReversed();
  const staticData = { global: {}, node: {} };
  const customData: Record<string, string> = {};
  const warnings: string[] = [];
  const output = (node: string): Item[] => {
    if (node !== 'Before') throw new NodeError(`The workflow has no node named "${node}"`);
    return reversed;
  };
  return {
    facts: {
      workflow: { id: 'test', name: 'Test', active: true },
      isolationKey: 'test',
      executionId: '1',
      mode: 'webhook',
      nodeName: 'Node',
      nodeVersion: 1,
      runIndex: 0,
      prevNode: { name: 'Before', outputIndex: 0, runIndex: 0 },
      timezone: 'UTC',
      ...facts,
    },
    warnings,
    input: () => items,
    output,
    isExecuted: (node) => output(node).length > 0,
    linkedItem: (node, index) => output(node)[index],
    latestRunIndex: () => 0,
    nodeContext: () => ({}),
    nodeParameters: () => ({ mode: 'manual' }),
    resumeUrl: () => 'http://127.0.0.1/webhook-waiting/1',
    variables: () => ({ region: 'eu' }),
    customData: () => customData,
    setCustomData: (key, value) => void (customData[key] = value),
    staticData: (kind) => staticData[kind],
    setStaticData: (kind, data) => void (staticData[kind] = data),
    warn: (message) => void warnings.push(message),
  };
}

export function runSource(
  sandbox: Sandbox,
  source: string,
  given: Partial<CodeRun & CodeTask> = {},
): Promise<CodeResult> {
  const { scope = scopeOf([{}]), mode = 'allItems', language, stopAtFailure } = given;
  const items = given.items ?? scope.input();
  const run = { scope, items, itemIndexes: [...items.keys()], files, signal: new AbortController().signal, ...given };
  return sandbox.runCode({ source, language, mode, stopAtFailure }, run);
}

/** The JSON of what a source returns. Throws its first failure. */
export async function jsonOf(...args: Parameters<typeof runSource>): Promise<JsonObject[]> {
  const { outputs, failures } = await runSource(...args);
  if (failures?.[0]) throw failures[0].error;
  return outputs[0]!.map(({ json }) => json);
}
