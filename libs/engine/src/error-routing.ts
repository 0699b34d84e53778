import { type Item, isObject, type JsonObject, linksOf, type OnError, relink } from '@millrace/workflow';
import type { FailedItem, Failure } from './entries.ts';

/** How a node that continues after failures places them. */
export interface Routing {
  onError: Exclude<OnError, 'stopWorkflow'>;
  /** The error output comes after these. */
  outputCount: number;
  items: Item[];
}

const ERROR_KEYS = new Set(['error', 'message', 'details']);

export function inputIndexOf(item: Item): number {
  return typeof item.pairedItem === 'number' ? item.pairedItem : (linksOf(item)[0]?.item ?? 0);
}

export function inInputOrder(items: Item[]): Item[] {
  return items.toSorted((a, b) => inputIndexOf(a) - inputIndexOf(b));
}

function errorFields({ message, value, fields }: Failure): JsonObject {
  return { error: value ?? message, ...fields };
}

/** Data that looks like an error item counts as one. Workflows rely on it for APIs that fail with status 200. */
function looksFailed({ json }: Item): boolean {
  return isObject(json) && Boolean(json.error) && Object.keys(json).every((key) => ERROR_KEYS.has(key));
}

function withErrorOutput(outputs: Item[][], failed: Item[], outputCount: number): Item[][] {
  return [...Array.from({ length: outputCount }, (_, output) => outputs[output] ?? []), failed];
}

/** Places the items that failed among those that did not. */
export function routeFailedItems(outputs: Item[][], failures: FailedItem[], routing: Routing): Item[][] {
  const { onError, outputCount, items } = routing;
  if (onError === 'continueErrorOutput') {
    const own = outputs.slice(0, outputCount);
    const withInput = (fields: JsonObject, index: number): Item => ({
      json: { ...items[index]?.json, ...fields },
      pairedItem: index,
    });
    const failed = [
      ...failures.map((failure) => withInput(errorFields(failure), failure.itemIndex)),
      ...own
        .flat()
        .filter(looksFailed)
        .map((item) => (item.pairedItem === undefined ? item : withInput(item.json, inputIndexOf(item)))),
    ];
    const good = own.map((output) => output.filter((item) => !looksFailed(item)));
    return withErrorOutput(good, inInputOrder(failed), outputCount);
  }
  const routed = [...outputs];
  for (const [output, group] of Map.groupBy(failures, ({ passTo }) => passTo ?? 0)) {
    const placed = group.map(({ itemIndex, ...failure }): Item =>
      failure.passTo === undefined
        ? { json: errorFields(failure), pairedItem: itemIndex }
        : relink(items[itemIndex]!, itemIndex),
    );
    routed[output] = inInputOrder([...(routed[output] ?? []), ...placed]);
  }
  return Array.from(routed, (output) => output ?? []);
}

/** What stands for a failed node's input: all of it, one bare error item, or one with the first item's fields. */
export type FailureShape = 'eachItem' | 'oneItem' | 'firstItem';

/** The outputs of a node that failed as a whole. Input fields are added on the error output only. */
export function routeFailedNode(failure: Failure, shape: FailureShape, routing: Routing): Item[][] {
  const { onError, outputCount, items } = routing;
  const marked = (json?: JsonObject): JsonObject => ({ ...json, ...errorFields(failure) });
  const one = (json?: JsonObject): Item[] => [{ json: marked(json), pairedItem: items.map((_, item) => ({ item })) }];
  if (onError === 'continueRegularOutput') return [shape === 'eachItem' ? items.map(relink) : one()];
  const failed =
    shape === 'eachItem'
      ? items.map(({ json }, pairedItem) => ({ json: marked(json), pairedItem }))
      : one(shape === 'firstItem' ? items[0]?.json : undefined);
  return withErrorOutput([], failed, outputCount);
}
