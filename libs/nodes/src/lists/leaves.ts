import type { Json, JsonObject } from '@millrace/node-kit';

/** Every scalar in an object, under its dotted path, in order. An empty array or object has none. */
export function leavesOf(json: JsonObject): Map<string, Exclude<Json, object>> {
  const leaves = new Map<string, Exclude<Json, object>>();
  const visit = (container: object, prefix: string): void => {
    for (const [key, value] of Object.entries(container) as [string, Json][]) {
      if (typeof value === 'object' && value !== null) visit(value, `${prefix}${key}.`);
      else leaves.set(prefix + key, value);
    }
  };
  visit(json, '');
  return leaves;
}
