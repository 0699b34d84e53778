// Times tuned n8n and then Millrace, one server at a time, and prints the ratios. See README.md.
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { Command, Option } from 'commander';
import { runCheck } from '../harness/check.ts';
import { chartOf } from './chart.ts';
import { N8N_VERSION } from './n8n.ts';
import { startEventsDatabase } from './postgres.ts';
import { SERVERS } from './servers.ts';
import { type Result, tableOf } from './table.ts';

const WORKLOADS = readdirSync(join(import.meta.dirname, 'workflows')).map((file) => basename(file, '.json'));

const program = new Command('npm run bench --')
  .argument('[workloads...]', `any of ${WORKLOADS.join(', ')} (default: all)`)
  .addOption(new Option('--server <names...>').choices(Object.keys(SERVERS)).default(Object.keys(SERVERS)))
  .option('--rounds <count>', 'times that each server is started and timed', '3')
  .option('--chart <file>', 'where to write an SVG of the ratios')
  .option('--seconds <count>', 'of load for each workload', '10')
  .option('--warmup <count>', 'seconds of load that are not counted', '3')
  .option('--connections <count>', 'requests in flight', '64')
  .option('--rows <count>', 'for items and loop')
  .parse();

const { server: servers, rounds, chart, ...load } = program.opts();
const unknown = program.args.filter((name) => !WORKLOADS.includes(name));
if (unknown.length > 0) program.error(`error: no workload ${unknown.join(', ')}. Choose from ${WORKLOADS.join(', ')}`);
for (const [name, value] of Object.entries({ rounds, ...load }))
  if (!/^\d+$/.test(value)) program.error(`error: --${name} takes a whole number`);
const flags = Object.entries(load).map(([name, value]) => `--${name}=${value}`);

async function measure(server: string): Promise<Result[]> {
  await using held = new AsyncDisposableStack();
  console.error(`Starting ${server}`);
  const api = await SERVERS[server]!(held);
  const results: Result[] = [];
  for (const workload of program.args.length > 0 ? program.args : WORKLOADS) {
    await using forWorkload = new AsyncDisposableStack();
    const database = workload === 'postgres' ? [`--postgres=${await startEventsDatabase(forWorkload)}`] : [];
    const line = await runCheck('bench/run.mjs', api, [...flags, ...database, `--pid=${process.pid}`, workload]);
    console.error(line.trim());
    results.push({ server, ...JSON.parse(line) });
  }
  return results;
}

const results: Result[] = [];
for (let round = 0; round < Number(rounds); round++)
  for (const server of servers) results.push(...(await measure(server).catch(({ message }) => program.error(message))));
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node.js ${process.version}, n8n ${N8N_VERSION}\n`);
console.log(tableOf(results));
if (chart) writeFileSync(chart, chartOf(results));
