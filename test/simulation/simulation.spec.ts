import { expect, test } from '@jest/globals';
import { simulate } from './simulate.ts';

test('the promises hold for 300 seeds', async () => {
  expect(await simulate('--seeds', '300')).toBe('300 seeds passed\n');
});

test('a seed replays exactly, whatever ran before it', async () => {
  const alone = (await simulate('--from', '9', '--trace')).replace('1 seeds passed\n', '');
  expect(alone).toContain('FAULT');
  expect(await simulate('--seeds', '10', '--trace')).toContain(alone);
});
