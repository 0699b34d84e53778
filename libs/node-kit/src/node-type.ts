import type { Item } from '@millrace/workflow';
import type { NodeContext } from './context.ts';
import type { AnyCredential } from './credential.ts';
import type { NodeDescription } from './description.ts';
import type { PollingTrigger, StreamingTrigger } from './events.ts';
import type { PickList } from './outside.ts';
import type { NodeResult } from './result.ts';
import type { Look, WatchContext } from './watch.ts';
import type { WebhookBehaviour } from './webhook.ts';

/** What follows from a node's parameters before it runs. */
export interface Traits {
  /** Default 1. The error output comes after these. */
  outputs?: number;
  /** For the editor. An output without one has no label. */
  outputNames?: string[];
  /** For the editor: an input item that reaches no output has matched nothing. */
  mayDrop?: boolean;
  /** For the editor. Default: 1, and none for a trigger. */
  inputs?: number;
  /** Whether a run touches the outside world. */
  effect?: boolean;
  /** The node does not run when one of these inputs got nothing. */
  requiredInputs?: number[];
  /** When the whole node fails and the workflow continues, give one `{error}` item in place of the input. */
  failsAsOneItem?: boolean;
  /** The node answers the open request. */
  responds?: boolean;
  /** The node waits for a request, which the nodes after it may answer. */
  takesRequest?: boolean;
  /** The types of credential that it needs. */
  credentials?: string[];
  /** The paths on disk that it must be allowed to see. */
  paths?: string[];
  /** The id of the workflow that it calls, when that is known. */
  calls?: string;
  /** Why the node cannot be published like this, beyond what its properties say. */
  problems?: string[];
}

export type Trigger<P> =
  | { on: 'webhook' | 'manual' | 'error' }
  | PollingTrigger<P>
  | StreamingTrigger<P>
  | { on: 'watch'; look(context: WatchContext<P>): Look | Promise<Look> }
  | {
      on: 'call';
      /** The trigger's output for what the caller sent, item for item. */
      receive(items: Item[], parameters: P, version: number): Item[];
      /** Whether the caller gets every run of the last node, or only the last. */
      returnsAllRuns(parameters: P, version: number): boolean;
    };

export interface NodeType<P = unknown> {
  description: NodeDescription;
  /** The types of credential that it brings along. `traits` says which of them a node needs. */
  credentials?: AnyCredential[];
  /** By the names in its properties' `pickList`. */
  pickLists?: Record<string, PickList<P>>;
  /** Here `parameters` has its defaults, but an expression is still its text, whatever the property's type. */
  traits?(parameters: P, version: number): Traits;
  /** Set on a node that can start a job. */
  trigger?: Trigger<P>;
  webhook?: WebhookBehaviour<P>;
  /** Without it, the first input passes on unchanged. */
  run?(context: NodeContext<P>): NodeResult | Promise<NodeResult>;
}
