import type { PreparedNode } from '@millrace/node-kit';
import type { Json } from '@millrace/workflow';
import type { PreparedWorkflow } from './prepared-workflow.ts';

/** Where a polling or streaming trigger stands. It is the text of a cell. */
export interface SourceState {
  /** Stands for what it reads. A position means nothing under another. */
  identity: string;
  since: number;
  position?: Json;
  /** Nobody else runs it before then: its holder's lease, or the pause after a failure. */
  heldUntil: number;
  /** When the last poll that succeeded began. */
  polledAt?: number;
  /** In a row. */
  failures: number;
  error?: string;
  /** Stands for the parameters and credentials that failed. Once they change, it is tried again at once. */
  failedWith?: string;
}

/** The triggers that fetch their events. */
export function sourcesOf(workflow: PreparedWorkflow): PreparedNode[] {
  return [...workflow.triggers('poll'), ...workflow.triggers('stream')];
}

/** Of its cell. A trigger that is renamed keeps its position. */
export function sourceKeyOf({ snapshot }: PreparedWorkflow, { node }: PreparedNode): string {
  return `${snapshot.workflowId}/source/${encodeURIComponent(node.id ?? node.name)}`;
}
