import { expect, test } from '@jest/globals';
import { tableOf } from './table.ts';

test('a ratio is of median rates, or of times for a workload that takes one request at a time', () => {
  const result = (server: string, workload: string, perSecond: number, p50Ms = 9) => ({
    server,
    workload,
    perSecond,
    p50Ms,
    p99Ms: 300,
  });
  const table = tableOf([
    result('n8n', 'ingest', 100),
    result('n8n', 'loop', 1, 200),
    ...[2000, 9000, 2500].map((rate) => result('cluster', 'ingest', rate)),
    result('cluster', 'loop', 1, 50),
  ]);
  const rows = table.split('\n').filter((line) => line.includes('cluster'));
  expect(rows.map((line) => line.split(/ *\| */).slice(3, 6))).toEqual([
    ['2,500/s', '2,000 to 9,000', '25.0'],
    ['50 ms', '50 to 50', '4.0'],
  ]);
});
