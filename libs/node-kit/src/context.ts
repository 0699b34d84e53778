import type { Delivery, Item, Json, JsonObject, OnError } from '@millrace/workflow';
import type { CodeResult, CodeTask } from './code.ts';
import type { Disk } from './disk.ts';
import type { Files } from './files.ts';
import type { History } from './history.ts';
import type { Outside } from './outside.ts';

/**
 * What a node has while it runs. `P` is its parameters, with defaults filled in and expressions evaluated.
 * Only an effect may use `http` and `withClient`.
 */
export interface NodeContext<P> extends Outside {
  readonly version: number;
  readonly onError: OnError;
  /** The workflow's zone, else the instance's. */
  readonly timezone: string;
  /** One list for each input up to the last connected one. */
  readonly inputs: Item[][];
  /** The first input. */
  readonly items: Item[];

  /** The indexes of the items still to do: all at first, the failed ones on a retry, the rest after `progress`. */
  pending(limit?: number): number[];
  /** What the last `progress` handed on. */
  readonly carry: Json | undefined;

  /** The parameters as they were typed: with defaults, and an expression as its text. */
  readonly typed: P;
  /** Throws `NodeError` when an expression fails. Works for index 0 on an empty input too. */
  parameters(itemIndex?: number): Promise<P>;
  /** Evaluates for many items in one go. The function throws for an item whose expression failed. */
  parametersFor(itemIndexes: number[]): Promise<(itemIndex: number) => P>;
  /** Evaluates the value of a `deferred` parameter, with more variables, such as `$response`. */
  evaluate(deferred: unknown, itemIndex: number, variables: JsonObject): Promise<unknown>;

  readonly files: Files;
  /** The largest file that a node may fetch. */
  readonly maxFileBytes: number;
  /** For effects only. */
  readonly disk: Disk;
  /**
   * For a node that sends somebody a link and then pauses: the URL of its page. Only this node run's URL has the
   * `token` in its query, so the page can refuse the links of earlier pauses.
   */
  pageLink(): { url: string; token: string };
  /** The same for every try and redelivery of this item in this node run. */
  idempotencyKey(itemIndex: number): string;
  /** Runs JavaScript in the sandbox, over `items` or for each pending item. */
  runCode(task: CodeTask): Promise<CodeResult>;
  /** For effects only. */
  history(scope: 'node' | 'workflow'): History;
  setCustomData(key: string, value: string): void;
  warn(message: string): void;

  /** What this node's earlier runs in the job left, for nodes that loop. */
  readonly memory: Memory;
}

export interface Memory {
  /** The latest `state` that the node returned. */
  readonly state: JsonObject | undefined;
  /** The delivery on this run's first input. None when the legacy order started the node with an empty item. */
  readonly delivery: Delivery | undefined;
  /** The deliveries to the node's last `count` runs, this one included, oldest first. */
  deliveries(count: number): Promise<Delivery[]>;
  read(deliveries: Delivery[]): Promise<Item[][]>;
  /** Whether this delivery's sender can be reached from that output, other than through this node. */
  isFedBackFrom(output: number): boolean;
}
