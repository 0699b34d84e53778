import type { Item, JsonObject } from '@millrace/workflow';

export type StaticDataKind = 'global' | 'node';

/** What stays the same through one node run. Plain data, so that it can be sent to the sandbox whole. */
export interface RunFacts {
  workflow: { id: string; name: string; active: boolean };
  /** Names the workflow version. User code under one key never meets state left under another. */
  isolationKey: string;
  executionId: string;
  /** `$mode`: `webhook`, `error`, `retry`, `integrated`, ... */
  mode: string;
  nodeName: string;
  nodeId?: string;
  nodeVersion: number;
  runIndex: number;
  prevNode: { name: string; outputIndex: number; runIndex: number };
  timezone: string;
  /**
   * Set for the parameters of an effect, which must come out the same when a step is delivered again: the clock
   * stands at `now`, and random numbers follow from `seed`, the expression and the item's index. A rehearsal
   * sets it for every node, and `inCode` too.
   */
  frozen?: { now: number; seed: string; inCode?: true };
}

/**
 * All that user code can see of a node run. A method throws `NodeError` when the node must fail, and `NotLoaded`
 * when it has to be called again (see `whenLoaded`).
 */
export interface RunScope {
  readonly facts: RunFacts;
  /** Every item on an input, whatever `executeOnce` says. */
  input(index?: number): Item[];
  isExecuted(node: string): boolean;
  /** By default the latest run, and the output that leads to this node. A `run` of -1 is the latest too. */
  output(node: string, output?: number, run?: number): Item[];
  /** The item of `node` that an input item came from; none when it came another way. */
  linkedItem(node: string, itemIndex: number): Item | undefined;
  /** The index of a node's latest run, or -1. */
  latestRunIndex(node: string): number;
  /** What a node keeps between its runs, such as a loop's `noItemsLeft`. */
  nodeContext(node: string): JsonObject;
  /** A node's parameters as typed, with defaults filled in and expressions not evaluated. */
  nodeParameters(node: string): JsonObject;
  resumeUrl(): string;
  /** `$vars`. */
  variables(): Record<string, string>;
  customData(): Record<string, string>;
  setCustomData(key: string, value: string): void;
  staticData(kind: StaticDataKind): JsonObject;
  /** Takes the whole object; the keys that differ are saved. */
  setStaticData(kind: StaticDataKind, data: JsonObject): void;
  /** Puts a warning on the node run. Repeats are dropped. */
  warn(message: string, parameter?: string): void;
}
