import { isDeeperThan, type Item, MAX_JSON_DEPTH, NodeError } from '@millrace/workflow';

/** Leaves room to wrap the deepest JSON from outside, and stays far from what overflows a stack when it is stored. */
const DEEPEST = 2 * MAX_JSON_DEPTH;

function tooDeep(subject: string): NodeError {
  return new NodeError(`${subject} is nested more than ${DEEPEST} levels deep`, {
    description: 'Flatten the data, or pass it on as text.',
  });
}

export function requireShallow(value: object, subject: string): void {
  if (isDeeperThan(value, DEEPEST)) throw tooDeep(subject);
}

/** Items that were passed on from `inputs` unchanged have been checked before. */
export function requireShallowItems(items: Item[], inputs: Item[]): void {
  const index = items.findIndex(
    ({ json, pairedItem }) =>
      !(typeof pairedItem === 'number' && inputs[pairedItem]?.json === json) && isDeeperThan(json, DEEPEST),
  );
  if (index !== -1) throw tooDeep(`Item ${index} of the result`);
}
