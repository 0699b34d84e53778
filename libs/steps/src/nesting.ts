import { type Item, MAX_JSON_DEPTH, NodeError } from '@millrace/workflow';

/** Leaves room to wrap the deepest JSON from outside, and stays far from what overflows a stack when it is stored. */
const DEEPEST = 2 * MAX_JSON_DEPTH;

/** It sees every new item, so it allocates nothing. */
function exceeds(value: object, levels: number): boolean {
  if (levels === 0) return true;
  if (Array.isArray(value)) {
    for (const each of value as unknown[])
      if (typeof each === 'object' && each && exceeds(each, levels - 1)) return true;
    return false;
  }
  for (const key in value) {
    const each = (value as Record<string, unknown>)[key];
    if (typeof each === 'object' && each && exceeds(each, levels - 1)) return true;
  }
  return false;
}

function tooDeep(subject: string): NodeError {
  return new NodeError(`${subject} is nested more than ${DEEPEST} levels deep`, {
    description: 'Flatten the data, or pass it on as text.',
  });
}

export function requireShallow(value: object, subject: string): void {
  if (exceeds(value, DEEPEST)) throw tooDeep(subject);
}

/** Items that were passed on from `inputs` unchanged have been checked before. */
export function requireShallowItems(items: Item[], inputs: Item[]): void {
  const index = items.findIndex(
    ({ json, pairedItem }) =>
      !(typeof pairedItem === 'number' && inputs[pairedItem]?.json === json) && exceeds(json, DEEPEST),
  );
  if (index !== -1) throw tooDeep(`Item ${index} of the result`);
}
