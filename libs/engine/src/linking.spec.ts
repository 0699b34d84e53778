import { NotLoaded, whenLoaded } from '@millrace/workflow';
import { inferLinks, LinkTracer } from './linking.ts';
import { itemsFor, runJob, turns } from './testing.ts';

/** Traces an item of the last run back to a node. */
function trace({ entries, plan, job }, target, item = 0) {
  const tracer = new LinkTracer(entries, plan.graph, target);
  return tracer.trace({ delivery: { run: job.lastRun, output: 0 }, item })?.json;
}

const giving =
  (...links) =>
  () => [links.map((pairedItem) => ({ json: {}, pairedItem }))];

test.each([
  ['to the only input', 3, 1, [0, 0, 0]],
  ['by position when the counts are equal', 2, 2, [0, 1]],
  ['to the first input when there is one output', 1, 3, [0]],
  ['to nothing otherwise', 2, 3, [undefined, undefined]],
])('new items link %s', (_, outputCount, inputCount, links) => {
  const [items] = inferLinks([Array.from({ length: outputCount }, () => ({ json: {} }))], inputCount);
  expect(items.map(({ pairedItem }) => pairedItem)).toEqual(links);
});

test('links are followed, not positions', () => {
  expect(trace(runJob('Start>Swap>End', { nodes: { Swap: giving(1, 0) } }), 'Start')).toEqual({ n: 2 });
});

test('several paths are fine when they end at one item', () => {
  const nodes = { Twice: giving(1, 1), Join: giving([{ item: 0 }, { item: 1 }]) };
  expect(trace(runJob('Start>Twice>Join', { nodes }), 'Start')).toEqual({ n: 2 });
});

test('an item that comes from several cannot be traced', () => {
  const job = runJob('Start>Join', { nodes: { Join: giving([{ item: 0 }, { item: 1 }]) } });
  expect(() => trace(job, 'Start')).toThrow('several items of "Start"');
});

test('a missing link fails with the name of the node that left it out', () => {
  const job = runJob('Start>Code>End', { nodes: { Code: giving(undefined) } });
  expect(() => trace(job, 'Start')).toThrow('"Code" did not link');
});

test('an item that came by another way has no value', () => {
  const job = runJob('Start>A>Merge, Start>B>Merge:1', { nodes: { A: () => [itemsFor(7)] } });
  expect([trace(job, 'A', 0), trace(job, 'A', 1)]).toEqual([{ n: 7 }, undefined]);
});

describe('in a cycle of 1,000 turns', () => {
  const cycle = () => runJob('Start>Loop>Loop', { nodes: { Loop: turns(1000) } });
  const place = (run) => ({ delivery: { run, output: 0 }, item: 0 });

  test('tracing in each turn does not walk all the turns before it', () => {
    const { entries, plan } = cycle();
    let reads = 0;
    const counted = { get: (kind, ref) => (reads++, entries.get(kind, ref)) };
    for (let run = 1; run <= 1000; run++) {
      expect(new LinkTracer(counted, plan.graph, 'Start').trace(place(run)).json).toEqual({ n: 1 });
    }
    expect(reads).toBeLessThan(100 * 1000);
  });

  test('loading a record does not start the walk over', async () => {
    const { entries, plan } = cycle();
    const loaded = new Set();
    let reads = 0;
    const get = (kind, ref) => {
      reads++;
      if (loaded.has(ref)) return entries.get(kind, ref);
      loaded.add(ref);
      throw new NotLoaded(Promise.resolve());
    };
    const tracer = new LinkTracer({ get }, plan.graph, 'Start');
    expect((await whenLoaded(() => tracer.trace(place(1000)))).json).toEqual({ n: 1 });
    expect(reads).toBeLessThan(5 * 1000);
  });
});
