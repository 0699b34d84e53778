import type { Json } from '@millrace/workflow';

/** Asks a worker what a draft would have made of some executions. */
export interface ReplayRequest {
  snapshot: string;
  executions: string[];
}

export interface Change {
  kind: 'path' | 'result' | 'call';
  /** The name of the workflow that the node is in. */
  workflow: string;
  node: string | null;
  message: string;
  before?: Json;
  after?: Json;
}

export interface Replayed {
  executionId: string;
  startedAt: string;
  outcome: 'same' | 'changed' | 'skipped';
  /** Why it was skipped. */
  reason?: string;
  changes: Change[];
}
