import { expect, test } from '@jest/globals';
import { Lane } from './lane.ts';

test('a late release leaves the slot that the journal has been given since', () => {
  const lane = Lane.from(undefined);
  lane.admit('a', { seq: 2, at: 0 });
  expect([lane.release('a', 1), lane.release('a', 3)]).toEqual([undefined, { seq: 2, at: 0 }]);
});

test('a rate spaces starts evenly, and saves up no burst while idle', () => {
  const lane = Lane.from(undefined);
  const started = [];
  for (let now = 60_000; now < 61_000; now += 10) while (lane.takeStart(now, 250)) started.push(now);
  expect(started).toEqual([60_000, 60_200, 60_450, 60_700, 60_950]);
});

test('a paused lane starts nothing', () => {
  expect(Lane.from(undefined).takeStart(Date.now(), Infinity)).toBe(false);
});

test('a lane reads back from its text', () => {
  const lane = Lane.from(undefined);
  lane.admit('a', { seq: 3, at: 7, key: 'k' });
  lane.hasBacklog = lane.takeStart(1000, 100);
  const again = Lane.from({ version: 'v', text: lane.toText() });
  expect([again.hasBacklog, [...again.slots], again.nextStartAt(1000, 100)]).toEqual([
    true,
    [['a', { seq: 3, at: 7, key: 'k' }]],
    1050,
  ]);
});
