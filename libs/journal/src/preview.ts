import type { WorkflowNode } from '@millrace/workflow';

/** Asks what expressions would give in a node of a draft. */
export interface PreviewRequest {
  workflowId: string;
  node: string;
  /** The execution that has the runs before the node. */
  execution?: string;
  /** Their job's number in that journal. Default: 0. */
  job?: number;
  /** A node in place of a text asks whether it would send the item to its first output. */
  expressions: (string | WorkflowNode)[];
  /** Which item, of which of the deliveries to the node. */
  item: number;
  run: number;
}

/** With neither, the value is `undefined`. */
export interface Preview {
  json?: string;
  error?: string;
}
