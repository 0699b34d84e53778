import type { Item, Json } from '@millrace/workflow';
import type { Disk } from './disk.ts';

// Every orchestrator looks at every watched trigger. They agree on what has happened because a firing is named by
// facts that all of them see, and one name gives one execution.

export interface WatchContext<P> {
  parameters: P;
  timezone: string;
  disk: Disk;
  /** When the trigger was published with these parameters, in epoch ms. Nothing before that fires. */
  since: number;
  now: number;
  /** What the last look left. After a fault it may be an earlier look's. */
  state: Json | undefined;
}

export interface Firing {
  /** When it happened. With `key` it names the firing, so it must not depend on who looks, or when. */
  at: number;
  key?: string;
  items: Item[];
}

export interface Look {
  firings: Firing[];
  state: Json;
  /** When to look again. */
  againAt: number;
}
