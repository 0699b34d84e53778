import type { Item, Json } from '@millrace/workflow';
import type { Files } from './files.ts';
import type { Outside } from './outside.ts';

// Triggers that fetch their events. One orchestrator at a time runs each, and another takes over when it dies.

export interface TriggerEvent {
  /** Names the event. A key that this trigger has given in the last 7 days starts nothing. */
  key: string;
  /** A function is called with the files of the event's execution. */
  item: Item | ((files: Files) => Promise<Item>);
}

export interface SourceContext<P> extends Outside {
  parameters: P;
  version: number;
  /** When the trigger was first published with these parameters, in epoch ms. */
  since: number;
  /** What the last `emit` stored. Unset at first. */
  position: Json | undefined;
  /**
   * Starts one execution for each list of events, and then stores the position. When it resolves, all of that is
   * committed: only then acknowledge, or mark as read. Await each call before the next.
   */
  emit(executions: TriggerEvent[][], position?: Json): Promise<void>;
  /** Aborts when the trigger is unpublished or changed, or this orchestrator stops. */
  signal: AbortSignal;
}

export type SampleContext<P> = Outside & Pick<SourceContext<P>, 'parameters' | 'version'>;

interface Source<P> {
  /** The newest event, for a manual run. It must move no position and acknowledge nothing. */
  sample(context: SampleContext<P>): Promise<TriggerEvent[]>;
}

export interface PollingTrigger<P> extends Source<P> {
  on: 'poll';
  /** When to poll after a poll at `after`. The first is at once. */
  next(parameters: P, after: number, calendar: { timezone: string; since: number }): number;
  poll(context: SourceContext<P>): Promise<void>;
}

export interface StreamingTrigger<P> extends Source<P> {
  on: 'stream';
  /** Runs until `signal` aborts. When it throws or returns earlier, it is called again after a pause. */
  listen(context: SourceContext<P>): Promise<void>;
}

export function itemOfEvent({ item }: TriggerEvent, files: Files): Item | Promise<Item> {
  return typeof item === 'function' ? item(files) : item;
}
