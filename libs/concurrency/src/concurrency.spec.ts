import { expect, test } from '@jest/globals';
import { Batcher, Budget, Gate, Loop, retry, Sampler } from './index.ts';

test('what arrives during one batch makes up the next', async () => {
  const batches: number[][] = [];
  const late: Promise<number>[] = [];
  const batcher: Batcher<number, number> = new Batcher(async (inputs) => {
    if (batches.push(inputs) === 1) late.push(batcher.add(3), batcher.add(4));
    return inputs.map((input) => input * 10);
  });
  expect(await Promise.all([batcher.add(1), batcher.add(2)])).toEqual([10, 20]);
  expect(await Promise.all(late)).toEqual([30, 40]);
  expect(batches).toEqual([
    [1, 2],
    [3, 4],
  ]);
});

test('a batch closes at its weight, and its failure is its own', async () => {
  const batcher = new Batcher<number>(
    async (inputs) => {
      if (inputs.includes(20)) throw new Error('failed');
    },
    { most: 10, weigh: (input) => input },
  );
  const results = await Promise.allSettled([4, 5, 20, 1].map((input) => batcher.add(input)));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected', 'fulfilled']);
});

test('a task that is alone waits for the earlier ones, and later ones wait for it', async () => {
  const gate = new Gate();
  const order: string[] = [];
  const earlier = Promise.withResolvers<void>();
  const all = Promise.all([
    gate.together(() => earlier.promise.then(() => order.push('earlier'))),
    gate.alone(async () => order.push('alone')),
    gate.together(async () => order.push('later')),
  ]);
  setImmediate(() => earlier.resolve());
  await all;
  expect(order).toEqual(['earlier', 'alone', 'later']);
});

test('a loop goes on after a failed pass, and runs sooner when asked', async () => {
  const errors: unknown[] = [];
  const second = Promise.withResolvers<void>();
  const loop: Loop = new Loop(
    3_600_000,
    async () => {
      if (errors.length > 0) return second.resolve();
      loop.runBy(Date.now());
      throw new Error('failed');
    },
    (error) => errors.push(error),
  );
  loop.start();
  await second.promise;
  await loop.stop();
  expect(errors).toHaveLength(1);
});

test('a retry ends with the first error that it may not repeat', async () => {
  let tries = 0;
  const failing = retry(
    () => Promise.reject(new Error(`try ${++tries}`)),
    () => tries < 3,
  );
  await expect(failing).rejects.toThrow('try 3');
});

test('a budget runs what fits, in order, and lets one oversized piece through alone', async () => {
  const budget = new Budget(10);
  let running = 0;
  const seen: number[] = [];
  const work = (weight: number) =>
    budget.spend(weight, async () => {
      seen.push((running += weight));
      await new Promise(setImmediate);
      running -= weight;
    });
  await Promise.all([4, 4, 30, 4].map(work));
  expect(seen).toEqual([4, 8, 30, 4]);
});

test('a sampler reads once for callers that come together or soon after', async () => {
  let reads = 0;
  const sampler = new Sampler(async () => ++reads);
  expect([...(await Promise.all([sampler.get(), sampler.get()])), await sampler.get()]).toEqual([1, 1, 1]);
});
