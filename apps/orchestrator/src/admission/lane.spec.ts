import { expect, test } from '@jest/globals';
import { Lane } from './lane.ts';

test('a newcomer does not pass a backlog, even into a free slot', () => {
  const lane = Lane.from(undefined);
  expect(['a', 'b'].map((journal) => lane.request(journal, 0, 0, 1))).toEqual([true, false]);
  lane.release('a', 1);
  expect([lane.slots.size, lane.request('c', 0, 0, 1)]).toEqual([0, false]);
});

test('a repeated request admits nothing', () => {
  const lane = Lane.from(undefined);
  expect([lane.request('a', 0, 0, 2), lane.request('a', 0, 0, 2)]).toEqual([true, false]);
});

test('a late release leaves the slot that the journal has been given since', () => {
  const lane = Lane.from(undefined);
  lane.request('a', 0, 0, 1);
  expect(lane.request('a', 2, 0, 1)).toBe(true);
  lane.release('a', 1);
  expect([...lane.slots.keys()]).toEqual(['a']);
});

test('a lane reads back from its text', () => {
  const lane = Lane.from(undefined);
  for (const journal of ['a', 'b']) lane.request(journal, 3, 7, 1);
  const again = Lane.from({ version: 'v', text: lane.toText() });
  expect([again.hasBacklog, [...again.slots]]).toEqual([true, [['a', { seq: 3, at: 7 }]]]);
});
