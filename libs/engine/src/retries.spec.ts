import { beginAttempt } from './cursor.ts';
import { pendingIndexes } from './parts.ts';
import { settleFailure, settleResults } from './settle.ts';
import { EntriesInMemory, itemsFor, nodeWith } from './testing.ts';

const items = itemsFor(1, 2, 3);
const running = (settings) => ({
  attempt: beginAttempt({ node: 'Node', sources: [] }),
  node: nodeWith({ retryOnFail: true, ...settings }),
  inputs: [items],
  traits: {},
});

test.each([
  [undefined, 3],
  [1, 2],
  [4, 4],
  [9, 5],
])('maxTries %s makes %i tries, the first included', (maxTries, tries) => {
  const run = running({ maxTries });
  let made = 1;
  while ('againInMs' in settleFailure(run, { message: 'No' })) made++;
  expect(made).toBe(tries);
});

test.each([
  [0, 1000],
  [20, 20],
  [60_000, 5000],
])('waitBetweenTries %i waits %i ms', (waitBetweenTries, againInMs) => {
  expect(settleFailure(running({ waitBetweenTries }), { message: 'No' })).toEqual({ againInMs });
});

test('a retry repeats only the failed items, and the result is in input order', async () => {
  const [entries, run] = [new EntriesInMemory(), running({})];
  await settleResults(entries, run, { outputs: [[items[0], items[2]]], failures: [{ message: 'No', itemIndex: 1 }] });
  expect(pendingIndexes(run.attempt, 3)).toEqual([1]);
  expect(await settleResults(entries, run, { outputs: [[items[1]]], failures: [] })).toEqual({ outputs: [items] });
});

test('onError applies only after the last try', async () => {
  const [entries, run] = [new EntriesInMemory(), running({ maxTries: 2, onError: 'continueRegularOutput' })];
  const results = { outputs: [], failures: [{ message: 'No', itemIndex: 0 }] };
  expect(await settleResults(entries, run, results)).toHaveProperty('againInMs');
  expect(await settleResults(entries, run, results)).toEqual({ outputs: [[{ json: { error: 'No' }, pairedItem: 0 }]] });
});

test('an error field in good data causes no retry', async () => {
  const outputs = [[{ json: { error: 'None' }, pairedItem: 0 }]];
  expect(await settleResults(new EntriesInMemory(), running({}), { outputs, failures: [] })).toEqual({ outputs });
});

test('an exponential backoff doubles up to its limit, and waits at least as long as it is asked to', () => {
  const run = running({
    retryBackoff: 'exponential',
    maxTries: 8,
    waitBetweenTries: 10_000,
    maxWaitBetweenTries: 60_000,
  });
  const delays = [0, 0, 0, 0, 0, 0, 99_000].map((retryAfterMs) => settleFailure(run, { message: 'No', retryAfterMs }));
  expect(delays.map(({ againInMs }) => againInMs / 1000)).toEqual([5, 10, 20, 30, 30, 30, 99]);
  expect(delays.map(({ jitterMs }) => jitterMs / 1000)).toEqual([5, 10, 20, 30, 30, 30, 30]);
  expect(settleFailure(run, { message: 'No' })).toHaveProperty('error');
});
