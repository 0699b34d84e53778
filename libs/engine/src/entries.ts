import {
  type Delivery,
  type EntryRef,
  type Item,
  type JsonObject,
  type NodeErrorDetails,
  whenLoaded,
  type WorkflowNode,
} from '@millrace/workflow';
import type { Task } from './cursor.ts';

/** An error as plain data. */
export interface Failure extends NodeErrorDetails {
  message: string;
  itemIndex?: number;
  /** The node of a sub-workflow where a call's failure began. */
  origin?: Pick<WorkflowNode, 'name' | 'type' | 'parameters'>;
}

export interface FailedItem extends Failure {
  itemIndex: number;
  /** See `ItemFailure.passTo`. */
  passTo?: number;
}

export interface Warning {
  message: string;
  parameter?: string;
}

/** What a node run leaves for people to read. */
export interface Remarks {
  warnings?: Warning[];
  logs?: string[];
  /** The node left its items unlinked, and they were linked by position. */
  linksGuessed?: true;
  /** In a manual run, the node did not run, and this gave its outputs. */
  givenBy?: StandIn['source'];
}

export interface NodeRun extends Remarks {
  kind: 'run';
  job: number;
  node: string;
  /** `$runIndex`. */
  index: number;
  /** The run before this one in the job, and this node's own run before. */
  before?: EntryRef;
  previous?: EntryRef;
  startedAt: number;
  ms: number;
  sources: Task['sources'];
  /** Empty when the run failed. */
  outputs: Item[][];
  error?: Failure;
}

/** Some of the results of a node run that takes several goes. */
export interface Part {
  kind: 'part';
  previous?: EntryRef;
  outputs: Item[][];
  failures: FailedItem[];
}

/** The bottom of a job's stack of due tasks, moved out of the cursor. */
export interface DuePage {
  kind: 'due';
  tasks: Task[];
  below?: EntryRef;
}

/** A place in the queue of a join's input: a delivery, or a page of places of the level below. */
export type Queued = Delivery | { page: EntryRef; level: number };

export interface QueuePage {
  kind: 'queue';
  queued: Queued[];
}

/** A job's view of its workflow's static data. Scopes are `global` and `node:<name>`. */
export interface StaticData {
  kind: 'staticData';
  scopes: Record<string, JsonObject>;
  changed: Record<string, string[]>;
  /** The highest stamp that was read. Saving uses a higher one. */
  stamp: number;
}

/** A warning for a node run that was committed before its loss showed. */
export interface LateWarning {
  kind: 'warning';
  run: EntryRef;
  message: string;
}

/** What a node gives in a manual run, in place of running. */
export interface StandIn {
  kind: 'standIn';
  source: 'pin' | 'event' | 'reuse';
  outputs: Item[][];
  /** The runs that its items' links name: there, `from.run` is a place in this list. */
  senders?: Pick<NodeRun, 'node' | 'index'>[];
}

/** What a manual run is to do. It is the first entry of its journal. */
export interface Script {
  kind: 'script';
  /** The nodes that are due at first. */
  starts: string[];
  /** Only what leads to this node runs, and the job ends after its run of that index. */
  destination?: Pick<NodeRun, 'node' | 'index'>;
  /** These hand their input on. */
  skip: string[];
  /** By `memoryKey`: one for all of a node's runs, or one for each. */
  standIns: Record<string, EntryRef | EntryRef[]>;
}

export type Entry = LateWarning | NodeRun | Part | DuePage | QueuePage | StaticData | Script | StandIn;
export type EntryOf<K extends Entry['kind']> = Extract<Entry, { kind: K }>;

/** The journal as the engine sees it. */
export interface Entries {
  /** May throw `NotLoaded`. */
  get<K extends Entry['kind']>(kind: K, ref: EntryRef): EntryOf<K>;
  add(entry: Entry): EntryRef;
}

export function itemsOf(entries: Entries, { run, output }: Delivery): Item[] {
  return entries.get('run', run).outputs[output] ?? [];
}

/** Follows `previous` from an entry, and gives at most `limit` entries, oldest first. */
export async function chain<K extends 'run' | 'part'>(
  entries: Entries,
  kind: K,
  last: EntryRef | undefined,
  limit = Infinity,
): Promise<{ ref: EntryRef; entry: EntryOf<K> }[]> {
  const found: { ref: EntryRef; entry: EntryOf<K> }[] = [];
  let ref = last;
  // The walk keeps its place, so loading a record does not start it over.
  await whenLoaded(() => {
    while (ref !== undefined && found.length < limit) {
      const entry = entries.get(kind, ref);
      found.push({ ref, entry });
      ref = (entry as NodeRun | Part).previous;
    }
  });
  return found.reverse();
}
