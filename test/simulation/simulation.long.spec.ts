import { expect, jest, test } from '@jest/globals';
import { RULES } from './rules.js';
import { simulate } from './simulate.ts';

jest.setTimeout(900_000);

const THOUSANDS = Array.from({ length: 10 }, (_, index) => index * 1000);

test.each(THOUSANDS)('the promises hold for 1,000 seeds from %i', async (from) => {
  expect(await simulate('--from', String(from), '--seeds', '1000')).toBe('1000 seeds passed\n');
});

test.each(Object.keys(RULES))('a seed fails without the rule %s', async (rule) => {
  expect(await simulate('--seeds', '2000', '--without', rule)).toMatch(/^Seed \d+ failed/);
});
