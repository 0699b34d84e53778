import type { Config } from '@millrace/config';
import type { Cursor, Failure } from '@millrace/engine';
import type { Item } from '@millrace/workflow';

const ENDLESS = 'Look for a loop or a pagination that never ends.';

/** The limit that forbids an execution another node run, if any. No setting of a node goes on past it. */
export function passedLimit(
  { nodeRuns, spentMs = 0 }: Cursor,
  { maxNodeRuns, maxRunSeconds }: Config,
): Failure | undefined {
  if (nodeRuns >= maxNodeRuns) {
    return {
      message: `The execution has made ${maxNodeRuns} node runs, which is the limit (MILLRACE_MAX_NODE_RUNS)`,
      description: ENDLESS,
    };
  }
  if (spentMs < maxRunSeconds * 1000) return undefined;
  return {
    message: `The execution has run for ${maxRunSeconds} s, which is the limit (MILLRACE_MAX_RUN_SECONDS)`,
    description: ENDLESS,
  };
}

export function tooManyItems(outputs: Item[][], { maxItems }: Config): Failure | undefined {
  const count = outputs.reduce((sum, items) => sum + items.length, 0);
  return count > maxItems
    ? { message: `The node gave ${count} items, and the limit is ${maxItems} (MILLRACE_MAX_ITEMS)` }
    : undefined;
}
