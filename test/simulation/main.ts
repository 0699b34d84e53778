// These two come first: they replace what the modules below take from Node as they load.
import './chance.ts';
import './clock.ts';
import 'reflect-metadata';
import { parseArgs } from 'node:util';
import { problemsOf } from './checks.ts';
import { type History, run } from './run.ts';
import { generateScenario } from './scenario.ts';

/** Neighbouring seeds share a scenario, and so its run without faults. */
const SEEDS_PER_SCENARIO = 4;

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '0' },
    seeds: { type: 'string', default: '1' },
    trace: { type: 'boolean' },
    'keep-going': { type: 'boolean' },
    without: { type: 'string' },
  },
});
const [from, count] = [Number(values.from), Number(values.seeds)];
if (![from, count].every(Number.isSafeInteger)) throw new Error('--from and --seeds take whole numbers');

let calm: History | undefined;
let passed = 0;
for (let seed = from; seed < from + count; seed++) {
  const scenario = generateScenario(Math.floor(seed / SEEDS_PER_SCENARIO));
  if (!calm || seed % SEEDS_PER_SCENARIO === 0) calm = await run(scenario);
  const calmProblems = problemsOf(calm, calm, scenario).map((problem) => `Without faults: ${problem}`);
  const history = calmProblems.length > 0 ? calm : await run(scenario, seed);
  const problems = history === calm ? calmProblems : problemsOf(history, calm, scenario);
  if (values.trace) console.log(history.trace.join('\n'));
  if (problems.length === 0) {
    passed++;
    continue;
  }
  const without = values.without ? ` --without ${values.without}` : '';
  console.log(`Seed ${seed} failed. Replay it: node test/simulation/run.mjs --from ${seed} --trace${without}`);
  for (const problem of problems.slice(0, 5)) console.log(`  ${problem}`);
  process.exitCode = 1;
  if (!values['keep-going']) break;
}
console.log(`${passed} seeds passed`);
