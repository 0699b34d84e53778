// Three parties talk here: the client in the worker, the child process, and the guest inside one of its isolates.
// What the client and the guest say to each other is JSON text, which the child passes on unread.
import type { RunFacts, SlowRequest, StaticDataKind } from '@millrace/expressions/guest';
import type { Item, JsonObject } from '@millrace/workflow';
import type { Answer } from './answer.ts';

/** Each is a bundle of its own, and no cell runs two. */
export type Guest = 'expressions' | 'code' | 'python';

/** What `require` can give. */
export type CodeModule = 'crypto' | 'buffer' | 'luxon';

export interface Limits {
  memoryMb: number;
  /** For one expression on one item. */
  expressionTimeoutMs: number;
  /** For one run of a Code node. */
  codeTimeoutMs: number;
}

export interface Task {
  guest: Guest;
  /** Only tasks with the same key ever share an isolate. */
  key: string;
  /** The isolate is used for nothing else afterwards. */
  spoils?: boolean;
  /** An `ExpressionWork` or a `CodeWork`. */
  work: string;
}

export type ToChild =
  | ({ type: 'run'; task: number } & Task)
  | { type: 'answer'; task: number; call: number; text: string }
  | { type: 'cancel'; task: number };

export type FromChild =
  | { type: 'done'; task: number; text: string }
  | { type: 'failed'; task: number; message: string }
  | { type: 'call'; task: number; call: number; text: string }
  | { type: 'alive' };

export const HEARTBEAT_MS = 1000;

/** The id of a call for which the guest blocks. There is one at a time, and other calls count from 1. */
export const BLOCKING_CALL = 0;

/** Why the child gives the guest a turn. With `recall`, it only asks for the last `Turn` again. */
export type Wake =
  | [reason: 'start', work: string]
  | [reason: 'timer']
  | [reason: 'recall']
  | [reason: 'answer', text: string, call: number];

/** Where the guest stands when it has nothing left to run. */
export interface Turn {
  result?: string;
  failure?: string;
  calls?: { call: number; text: string }[];
  wakeInMs?: number;
}

interface Work {
  facts: RunFacts;
  /** The input items that are sure to be read: all of them, or those `at` these indexes. */
  input: { items: Item[]; at?: number[] };
}

export interface ExpressionWork extends Work {
  requests: SlowRequest[];
  variables?: JsonObject;
}

export interface ExpressionReport {
  /** One for each request. */
  columns: Answer[][];
  warnings: { message: string; parameter: string }[];
}

export interface CodeWork extends Work {
  source: string;
  modules: CodeModule[];
  /** Absent when the source runs once for all items. */
  each?: { itemIndexes: number[]; stopAtFailure: boolean; stopAfterMs?: number };
}

export interface CodeReport {
  /** One for each time that the source ran. */
  returned: Answer[];
  staticData: Partial<Record<StaticDataKind, JsonObject>>;
  logs: string[];
}
