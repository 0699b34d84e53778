import type { Delivery, EntryRef, Json, JsonObject } from '@millrace/workflow';
import type { Queued, Remarks } from './entries.ts';

/** A node run that is due. */
export interface Task {
  node: string;
  /** One for each input. None at all means that the node starts from one empty item. */
  sources: (Delivery | null)[];
}

/** The deliveries that wait at a node with several inputs: one queue for each input. */
export interface Join {
  node: string;
  queues: Queued[][];
}

/** A node run that has begun. It outlasts a step when it waits, retries, calls a sub-workflow or is long. */
export interface Attempt extends Task, Remarks {
  startedAt?: number;
  /** Counts from 1. */
  try: number;
  /** The items of this try, when not all. */
  indexes?: number[];
  /** How many of them are done. */
  position: number;
  carry?: Json;
  /** The latest part of the results. */
  parts?: EntryRef;
  /** How many pending items the job above this one stands for. */
  calling?: number;
  /** The node itself asked for the wait, and ends when that does. */
  paused?: true;
  /** The job whose failure has ended this run, as it stood. A retry of the execution may go on inside it. */
  failedCall?: Job;
}

export interface NodeMemory {
  run: EntryRef;
  runs: number;
  state?: JsonObject;
}

export interface Job {
  /** 0 for the journal's own job; the others count up in order of their calls. */
  id: number;
  snapshot: string;
  trigger: string;
  /** In the current order a stack, whose end runs first. In the legacy order a queue. */
  due: Task[];
  dueBelow?: EntryRef;
  /** In the order in which they first got data. */
  joins: Join[];
  current?: Attempt;
  lastRun?: EntryRef;
  /** By `memoryKey`, and only for the nodes that `Plan.remembers`. */
  nodes: Record<string, NodeMemory>;
  staticData?: EntryRef;
  /** In epoch ms. Only for a nested job. */
  startedAt?: number;
  /** When `executionTimeout` ends the job, in epoch ms. */
  deadline?: number;
  /** Only for the root job of a manual run. */
  script?: EntryRef;
}

/** Where an execution stands. It holds references into the journal, never items. */
export interface Cursor {
  /** The last is the one that runs; each of the others waits for the next. */
  jobs: Job[];
  jobsStarted: number;
  nodeRuns: number;
  /** The time that earlier steps have taken. */
  spentMs?: number;
  customData?: Record<string, string>;
  /** A step of this execution has crashed workers, so each now runs one node. */
  careful?: true;
}

/** A node may be named `constructor` or `__proto__`. */
export function memoryKey(node: string): string {
  return `:${node}`;
}

export function newJob(id: number, snapshot: string, trigger: string): Job {
  return { id, snapshot, trigger, due: [], joins: [], nodes: {} };
}

export function beginAttempt({ node, sources }: Task): Attempt {
  return { node, sources, try: 1, position: 0 };
}
