import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import type { Item } from '@millrace/workflow';
import * as fc from 'fast-check';
import {
  acceptedAt,
  consequencesOf,
  decodeRecord,
  derivedExecutionId,
  ExecutionIds,
  openBody,
  recordAfter,
  recordWeight,
  startRecord,
  stopRecord,
  toBytes,
  UnknownFormat,
} from './index.ts';

const stored = new Map<string, Buffer>();
const blobs = {
  put: async (content: Uint8Array) => String(stored.set(String(stored.size + 1), Buffer.from(content)).size),
  get: async (key: string) => stored.get(key)!,
};
const origin = { workflowId: 'w', snapshot: 's', mode: 'webhook' as const };
const start = (items: Item[]) => startRecord({ journal: '1', at: 5, origin, trigger: 'Hook', outputs: [items] }, blobs);

async function roundTrip(items: Item[]) {
  const { entries } = await openBody(decodeRecord(toBytes(await start(items))), blobs);
  return (entries[0] as { outputs: Item[][] }).outputs[0];
}

test('items leave a record as they came', async () => {
  const json = fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue({ stringUnit: 'binary' }));
  const property = fc.asyncProperty(fc.array(fc.record({ json })), async (items) => {
    expect(JSON.stringify(await roundTrip(items as Item[]))).toBe(JSON.stringify(items));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([100, 50_000, 3_000_000])(
  'a record with %i bytes of data fits a NATS message, within its weight',
  async (size) => {
    const items = [{ json: { text: randomBytes(size).toString('base64') } }];
    const record = await start(items);
    expect(toBytes(record).length).toBeLessThanOrEqual(recordWeight(record));
    expect(recordWeight(record)).toBeLessThan(900_000);
    expect(await roundTrip(items)).toEqual(items);
  },
);

test('a record of a newer format is not read', async () => {
  const bytes = toBytes({ ...(await start([])), v: 2 });
  expect(() => decodeRecord(bytes)).toThrow(UnknownFormat);
});

test('ids increase, even when the clock goes back', () => {
  const ids = new ExecutionIds();
  const made = [10, 10, 9, 11].map((time) => ids.next(1_800_000_000_000 + time));
  expect(new Set(made).size).toBe(4);
  expect(made.toSorted()).toEqual(made);
  expect(acceptedAt(made[3]!)).toBe(1_800_000_000_011);
});

test('a derived id depends on nothing but its cause', () => {
  expect(derivedExecutionId(5, 'a', 0)).toBe(derivedExecutionId(5, 'a', 0));
  expect(
    new Set([derivedExecutionId(5, 'a', 0), derivedExecutionId(5, 'a', 1), derivedExecutionId(5, 'b', 0)]).size,
  ).toBe(3);
});

test('a wait gives its slot back and sets a timer', async () => {
  const wait = recordAfter(await start([]), 'step', 6, { kind: 'wait', until: 99, suspended: true });
  expect(consequencesOf(wait)).toMatchObject({ slot: 'release', timer: { dueAt: 99 }, status: { status: 'waiting' } });
});

test('a stop answers the open request', async () => {
  const open = { ...(await start([])), request: { gateway: 'g', seq: 0, answer: { by: 'responder' as const } } };
  const stop = stopRecord(open, 6);
  expect([stop.request, stop.reply?.gateway, consequencesOf(stop).status?.status]).toEqual([
    undefined,
    'g',
    'canceled',
  ]);
});
