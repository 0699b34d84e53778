import type { RunScope, SlowPath, SlowRequest } from '@millrace/expressions';
import type { CodeResult, CodeTask, Files, HttpRequest, HttpResponse } from '@millrace/node-kit';
import { type Item, type JsonObject, NodeError } from '@millrace/workflow';

export interface SandboxOptions {
  /** Where `buildSandbox` put its files. */
  directory: string;
  memoryMb: number;
  expressionTimeoutMs: number;
  codeTimeoutMs: number;
  onRestart?: () => void;
}

export interface CodeRun {
  scope: RunScope;
  items: Item[];
  itemIndexes: number[];
  files: Files;
  http?: (request: HttpRequest) => Promise<HttpResponse>;
  signal: AbortSignal;
}

export class Sandbox implements SlowPath {
  constructor(readonly options: SandboxOptions) {}

  evaluate(_requests: SlowRequest[], _scope: RunScope, _variables: JsonObject | undefined): Promise<unknown[][]> {
    return Promise.reject(new NodeError('The sandbox cannot evaluate expressions yet'));
  }

  runCode(_task: CodeTask, _run: CodeRun): Promise<CodeResult> {
    return Promise.reject(new NodeError('The sandbox cannot run code yet'));
  }

  async close(): Promise<void> {}
}
