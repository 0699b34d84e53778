import type { Item } from '@millrace/workflow';
import type { Outputs } from './result.ts';

export interface CodeTask {
  /** The body of an async function, or a Python script that may `return`. */
  source: string;
  /** Default: JavaScript. */
  language?: 'python';
  mode: 'allItems' | 'eachItem';
  /** What the source gets as `items`. Default: the node's input. */
  items?: Item[];
  /** For `eachItem`: the items after one that failed are not run, and fail with it. */
  stopAtFailure?: boolean;
  /** Sources of one realm and workflow have isolates to themselves, and may keep things on built-in objects there. */
  realm?: string;
}

/** In `allItems` mode, a script that throws or returns no valid items gives one failure. Passing a limit throws. */
export interface CodeResult extends Pick<Outputs, 'outputs' | 'failures' | 'progress'> {
  /** What it wrote to the console. */
  logs?: string[];
}
