import { routeFailedItems, routeFailedNode } from './error-routing.ts';
import { itemsFor } from './testing.ts';

const items = itemsFor(1, 2, 3);
const regular = { onError: 'continueRegularOutput', outputCount: 1, items };
const apart = { ...regular, onError: 'continueErrorOutput' };
const good = [[items[0], items[2]]];
const failure = { message: 'No', itemIndex: 1 };
const data = (outputs) => outputs.map((output) => output.map(({ json }) => json));

test('a failed item leaves an error in its place', () => {
  expect(data(routeFailedItems(good, [failure], regular))).toEqual([[{ n: 1 }, { error: 'No' }, { n: 3 }]]);
});

test('a node may send a failed item on unmarked', () => {
  expect(data(routeFailedItems(good, [{ ...failure, passTo: 1 }], regular))[1]).toEqual([{ n: 2 }]);
});

test("the error output comes after the node's own, and its items keep their fields", () => {
  const outputs = routeFailedItems(good, [failure], { ...apart, outputCount: 2 });
  expect(data(outputs)).toEqual([[{ n: 1 }, { n: 3 }], [], [{ n: 2, error: 'No' }]]);
});

test.each([
  [{ error: 'No', message: 'Why' }, 1],
  [{ error: 'No', id: 1 }, 0],
  [{ error: 0 }, 0],
])('only data with the shape of an error counts as failed: %j goes to output %i', (json, output) => {
  expect(routeFailedItems([[{ json, pairedItem: 0 }]], [], apart)[output]).toHaveLength(1);
});

test('a node that fails as a whole passes on its input, or marks each item on the error output', () => {
  expect(routeFailedNode(failure, 'eachItem', regular)).toEqual([items]);
  expect(data(routeFailedNode(failure, 'eachItem', apart))).toEqual([[], [1, 2, 3].map((n) => ({ n, error: 'No' }))]);
});

test('one error item may stand for all inputs, and links to them all', () => {
  const pairedItem = [{ item: 0 }, { item: 1 }, { item: 2 }];
  expect(routeFailedNode(failure, 'oneItem', regular)).toEqual([[{ json: { error: 'No' }, pairedItem }]]);
  expect(routeFailedNode(failure, 'firstItem', apart)[1]).toEqual([{ json: { n: 1, error: 'No' }, pairedItem }]);
});
