import type { RunScope, SlowPath, SlowRequest } from '@millrace/expressions';
import type { CodeResult, CodeTask } from '@millrace/node-kit';
import type { JsonObject } from '@millrace/workflow';
import { Child } from './client/child-process.ts';
import { type CodeRun, runCode } from './client/code-task.ts';
import { evaluateExpressions } from './client/expression-task.ts';
import { Supervisor } from './client/supervisor.ts';
import type { CodeModule, Limits } from './protocol.ts';

export interface SandboxOptions extends Limits {
  /** Where `buildSandbox` put its files. */
  directory: string;
  /** What Code may `require`. Default: nothing. */
  modules?: CodeModule[];
  /** Called when the process has died. The next task starts another. */
  onRestart?: () => void;
}

/** Runs user code in V8 isolates, in a child process that starts when it is first needed. */
export class Sandbox implements SlowPath {
  readonly #supervisor: Supervisor;
  readonly #modules: CodeModule[];

  constructor(options: SandboxOptions) {
    this.#supervisor = new Supervisor(() => new Child(options.directory, options), options.onRestart);
    this.#modules = options.modules ?? [];
  }

  evaluate(requests: SlowRequest[], scope: RunScope, variables: JsonObject | undefined): Promise<unknown[][]> {
    return evaluateExpressions(this.#supervisor, requests, scope, variables);
  }

  runCode(task: CodeTask, run: CodeRun): Promise<CodeResult> {
    return runCode(this.#supervisor, task, run, this.#modules);
  }

  /** Tasks that are still running end with an `Outage`. */
  close(): Promise<void> {
    return this.#supervisor.close();
  }
}
