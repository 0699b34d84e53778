import { expect, test } from '@jest/globals';
import { jsonOutputs } from '@millrace/node-kit/testing';
import { dateTime } from './index.ts';

async function read(magnitude) {
  const parameters = { operation: 'addToDate', magnitude };
  return (await jsonOutputs(dateTime, { parameters, context: { timezone: 'Asia/Tokyo' } }))[0][0].newDate;
}

test.each([
  [1719835200, '2024-07-01T21:00:00.000+09:00'],
  ['1719835200123', '2024-07-01T21:00:00.123+09:00'],
  ['2024-07-01 12:00:00', '2024-07-01T12:00:00.000+09:00'],
  ['July 1, 2024 12:00', '2024-07-01T12:00:00.000+09:00'],
  ['July 1, 2024 12:00 GMT', '2024-07-01T21:00:00.000+09:00'],
])('%j is %s in Tokyo', async (value, expected) => {
  expect(await read(value)).toBe(expected);
});

test.each([null, '', 'room 5', '2024-02-30'])('%j is no date', async (value) => {
  await expect(read(value)).rejects.toThrow('must be a date');
});
