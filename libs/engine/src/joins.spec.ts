import { runJob, turns } from './testing.ts';

const merged = ({ runs }) =>
  runs.filter(({ node }) => node === 'Merge').map(({ outputs }) => outputs[0].map(({ json }) => json.n));

test('a complete set runs at once, before lower branches', () => {
  const { order } = runJob('Start>A>Merge, Start>B>Merge:1, Start>C', { rows: ['A', 'B', 'C', 'Merge'] });
  expect(order).toBe('A B Merge C');
});

test('an incomplete set runs only when nothing else can', () => {
  const { order, runs } = runJob('Start>Merge, Loose>Merge:1, Start>Low', { rows: ['Merge', 'Low'] });
  expect(order).toBe('Low Merge');
  expect(runs[2].sources[1]).toBeNull();
});

test('of two incomplete sets the upstream one goes first', () => {
  const { order } = runJob('Start>Late:1, Start>A>Early>Late, Loose>Early:1');
  expect(order).toBe('A Early Late');
});

test.each([3, 40, 1000])('%i deliveries that wait on one input pair in order of arrival', (count) => {
  const nodes = { First: turns(count), Second: turns(count) };
  const job = runJob('Start>First>First, First>Merge, First.1>Second>Second, Second>Merge:1', {
    nodes,
    rows: ['Merge', 'First', 'Second'],
  });
  expect(merged(job)).toEqual(Array.from({ length: count }, (_, turn) => [turn, turn]));
});

test('a long queue stays out of the cursor, and none of it is lost', () => {
  const job = runJob('Start>Loop>Loop, Loop>Merge, Loose>Merge:1', { nodes: { Loop: turns(5000) } });
  expect(merged(job).flat()).toEqual([...Array(5000).keys()]);
  expect(job.largestJob).toBeLessThan(3000);
});

test('a join that lacks a required input holds up the joins after it, and no others', () => {
  const ways = 'Start>Choose>Later, Loose>Choose:1, Start>Later:1, Start>Other, Loose>Other:1';
  expect(runJob(ways, { requiredInputs: { Choose: [0, 1] } }).order).toBe('Other');
});
