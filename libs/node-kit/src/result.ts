import type { Definition, Item, Json, JsonObject, NodeError } from '@millrace/workflow';
import type { Reply } from './webhook.ts';

/** One input item that failed. The engine retries it, stops, or routes it, as the node's settings say. */
export interface ItemFailure {
  index: number;
  error: NodeError;
  /** With `continueRegularOutput`, the input item goes to this output unchanged, in place of an `{error}` item. */
  passTo?: number;
}

export interface Outputs {
  /** One list for each output. An item without `pairedItem` is linked by the counts of items in and out. */
  outputs: Item[][];
  /** In input order. */
  failures?: ItemFailure[];
  /**
   * For a long effect: only this many of the pending items are done. The progress is committed, and the node is run
   * again for the rest, after `pauseMs` and with `carry` in its context. Outputs may include part of the next item's.
   */
  progress?: { done: number; carry?: Json; pauseMs?: number };
  /** Kept for the node's next run in this job, and readable as `$('Node').context`. */
  state?: JsonObject;
  /** Answers the open request, if there is one, once this run is committed. */
  reply?: Reply;
}

export interface Pause {
  /** When to go on with the input items, in epoch ms. */
  until?: number;
  /** Takes a request at the execution's resume URL, by the node's `webhook` behaviour with these parameters. */
  webhook?: object;
}

export interface Call {
  workflow: { id: string } | { definition: Definition };
  /** One for each of the pending items that this call stands for, from the first. */
  items: Item[];
  /** Nobody waits for the job, and the input items pass on. */
  detached: boolean;
}

/** `undefined` leaves no node run. To fail the whole node, throw. */
export type NodeResult = Outputs | { pause: Pause } | { call: Call } | undefined;
