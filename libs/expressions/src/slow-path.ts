import type { JsonObject } from '@millrace/workflow';
import type { RunScope } from './run-scope.ts';
import type { Form } from './value.ts';

/** The name by which a script reaches the extension functions. */
export const EXTENSION_CALLER = '$$extension';

/** An expression as plain JavaScript. */
export interface Script {
  /** The body of a function that returns the value. */
  body: string;
  /** Every name that it uses. Only the variables among them are made. */
  names: string[];
  /** Whether it may change what it reads, and so needs copies. */
  mutates: boolean;
}

/** A template that was found in data: its texts, and the scripts between them. */
export type ScriptTemplate = (string | Script)[];

/** One `{{ }}` to evaluate for some items. */
export interface SlowRequest {
  script: Script;
  form: Form;
  parameter: string;
  /** Its place in the template, so that two equal expressions draw different random numbers. */
  position: number;
  itemIndexes: number[];
}

/** Evaluates what the fast path cannot. */
export interface SlowPath {
  /**
   * For each request and each of its items: the value in the form asked for, or the `NodeError` that fails the item.
   * Errors that are swallowed go to `scope.warn`.
   */
  evaluate(requests: SlowRequest[], scope: RunScope, variables: JsonObject | undefined): Promise<unknown[][]>;
}
