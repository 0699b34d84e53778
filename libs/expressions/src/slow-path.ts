import type { JsonObject } from '@millrace/workflow';
import type { RunScope } from './run-scope.ts';

/** One `{{ }}` to evaluate for some items. */
export interface SlowRequest {
  code: string;
  itemIndexes: number[];
}

/** Evaluates what the fast path cannot. */
export interface SlowPath {
  evaluate(requests: SlowRequest[], scope: RunScope, variables: JsonObject | undefined): Promise<unknown[][]>;
}
