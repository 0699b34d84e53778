import { isObject, type Item, type Json, type JsonObject, setOwn } from '@millrace/node-kit';
import type { Entry } from './entries.ts';
import type { ClashHandling } from './parameters.ts';

/** Lays entries over each other, so that on a clash the later one wins. */
export function overlay(entries: Entry[], clash: ClashHandling): Item {
  const item: Item = { json: entries[0]!.json, pairedItem: entries.map((entry) => entry.pairedItem) };
  entries.forEach(({ json, binary }, index) => {
    if (index > 0) item.json = mergeObjects(item.json, json, clash);
    if (binary) item.binary = { ...item.binary, ...binary };
  });
  return item;
}

/** Combines one entry of each of two inputs as `clash` says. */
export function combinePair(first: Entry, second: Entry, clash: ClashHandling): Item {
  if (clash.resolveClash === 'addSuffix') return overlay([withSuffix(first), withSuffix(second)], clash);
  return overlay(clash.resolveClash === 'preferInput1' ? [second, first] : [first, second], clash);
}

/** Adds the number of the entry's input to each of its names. */
export function withSuffix(entry: Entry): Entry {
  const suffix = `_${entry.pairedItem.input + 1}`;
  return {
    ...entry,
    json: Object.fromEntries(Object.entries(entry.json).map(([key, value]) => [key + suffix, value])),
  };
}

function mergeObjects(below: JsonObject, above: JsonObject, clash: ClashHandling): JsonObject {
  const merged = { ...below };
  for (const key of Object.keys(above)) {
    setOwn(merged, key, mergeValues(Object.hasOwn(below, key) ? below[key] : undefined, above[key]!, clash));
  }
  return merged;
}

function mergeValues(below: Json | undefined, above: Json, clash: ClashHandling): Json {
  if (below === undefined || below === above) return above;
  if (clash.overrideEmpty && (above === null || above === '')) return below;
  if (clash.mergeMode === 'shallowMerge') return above;
  if (isObject(below) && isObject(above)) return mergeObjects(below, above, clash);
  if (!Array.isArray(below) || !Array.isArray(above)) return above;
  return above.map((element, index) => mergeValues(below[index], element, clash)).concat(below.slice(above.length));
}
