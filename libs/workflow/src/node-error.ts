import type { JsonObject } from './json.ts';

export interface NodeErrorDetails {
  /** What to do about it, or what the other side said. */
  description?: string;
  /** The path of the parameter at fault. */
  parameter?: string;
  /** The status that the other side answered. */
  httpCode?: string;
  /** What the workflow's author has put into the error, for an error workflow. */
  metadata?: JsonObject;
  /** How long the other side has asked to be left alone. */
  retryAfterMs?: number;
  /** The same, but it binds every retry, whatever its kind of backoff, and the node's later items. */
  leastDelayMs?: number;
  /** What `error` holds in an error item, in place of the message. */
  value?: JsonObject;
  /** More fields for the error item, beside `error`. */
  fields?: JsonObject;
}

/** A failure that a workflow's author can understand and mend. It fails an item or a node, never the step. */
export class NodeError extends Error {
  override name = 'NodeError';

  constructor(
    message: string,
    readonly details: NodeErrorDetails = {},
  ) {
    super(message);
  }
}

/**
 * The store or the transport is away, or the step was given up. This is no fault of the workflow: it passes through
 * every node and expression, and the step is delivered again.
 */
export class Outage extends Error {
  override name = 'Outage';
}

/** The message of anything thrown. */
export function messageOf(thrown: unknown): string {
  return typeof thrown === 'object' && thrown !== null && 'message' in thrown ? String(thrown.message) : String(thrown);
}
