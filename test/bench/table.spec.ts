import { expect, test } from '@jest/globals';
import { tableOf } from './table.ts';

test('a ratio is of rates, or of times for a workload that takes one request at a time', () => {
  const table = tableOf([
    { server: 'n8n', workload: 'ingest', perSecond: 100, p50Ms: 9 },
    { server: 'n8n', workload: 'loop', perSecond: 1, p50Ms: 200 },
    { server: 'cluster', workload: 'ingest', perSecond: 2500, p50Ms: 9 },
    { server: 'cluster', workload: 'loop', perSecond: 1, p50Ms: 50 },
  ]);
  expect(table.split('\n').slice(2)).toEqual([
    '| ingest   | 100/s  | 2,500/s (25.0x) |',
    '| loop     | 200 ms | 50 ms (4.0x)    |',
  ]);
});
