import { itemsFor, runJob, turns } from './testing.ts';

const both = () => [itemsFor(1), itemsFor(2)];

test('a branch runs to its end before the one below it starts', () => {
  expect(runJob('Start>B>B2, Start>A>A2', { rows: ['B2', 'A', 'B', 'A2'] }).order).toBe('A A2 B B2');
});

test('position counts, and the number of the output does not', () => {
  expect(runJob('Start>Yes, Start.1>No', { nodes: { Start: both }, rows: ['No', 'Yes'] }).order).toBe('No Yes');
});

test('at equal positions the connection listed last goes first', () => {
  expect(runJob('Start>A, Start>B').order).toBe('B A');
});

test('two connections on one input run the node, and all after it, twice', () => {
  expect(runJob('Start>A>C>D, Start>B>C', { rows: ['A', 'B'] }).order).toBe('A C D B C D');
});

test('an empty output delivers nothing', () => {
  expect(runJob('Start>A>B', { nodes: { A: () => [[]] } }).order).toBe('A');
});

test('a branch below the way back runs last turn first, and its backlog stays out of the cursor', () => {
  const { runs, largestJob } = runJob('Start>Loop>Loop, Loop>Side', { nodes: { Loop: turns(1000) }, rows: ['Side'] });
  const seen = runs.filter(({ node }) => node === 'Side').map(({ outputs }) => outputs[0][0].json.n);
  expect(seen).toEqual([...Array(1000).keys()].reverse());
  expect(largestJob).toBeLessThan(5000);
});

describe('the legacy order', () => {
  const executionOrder = 'v0';

  test('lets branches take turns, whatever their positions', () => {
    expect(runJob('Start>B>B2, Start>A>A2', { executionOrder, rows: ['A', 'B'] }).order).toBe('B A B2 A2');
  });

  test('starts an idle node that feeds a waiting join, with one empty item', () => {
    const { order, runs } = runJob('Start>Merge, Loose>Merge:1', { executionOrder });
    expect(order).toBe('Loose Merge');
    expect(runs[2].outputs[0].map(({ json }) => json)).toEqual([{ n: 1 }, { n: 2 }, {}]);
  });

  test.each([
    ['runs a join whose second input is empty', 'B', 'A B Merge'],
    ['does not run a join whose first input is empty', 'A', 'A B'],
  ])('%s', (_, empty, order) => {
    const nodes = { [empty]: () => [[]] };
    expect(runJob('Start>A>Merge, Start>B>Merge:1', { executionOrder, nodes }).order).toBe(order);
  });
});
