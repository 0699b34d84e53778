// Times tuned n8n and then Millrace, one server at a time, and prints the ratios. See README.md.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { Command, Option } from 'commander';
import { runCheck } from '../harness/check.ts';
import { commandOf, EMBEDDED, ROOT, startMillrace } from '../harness/instance.ts';
import type { Api } from '../lib/api.mjs';
import { N8N_VERSION, startN8n } from './n8n.ts';
import { type Result, tableOf } from './table.ts';

const WORKLOADS = readdirSync(join(import.meta.dirname, 'workflows')).map((file) => basename(file, '.json'));

const millrace = (args: string[]) => async (held: AsyncDisposableStack) =>
  held.use(await startMillrace(args, {}, { command: commandOf(join(ROOT, 'dist')) })).api;

const SERVERS: Record<string, (held: AsyncDisposableStack) => Promise<Api>> = {
  n8n: startN8n,
  cluster: millrace(['cluster']),
  embedded: millrace(EMBEDDED),
};

const program = new Command('npm run bench --')
  .argument('[workloads...]', `any of ${WORKLOADS.join(', ')} (default: all)`)
  .addOption(new Option('--server <names...>').choices(Object.keys(SERVERS)).default(Object.keys(SERVERS)))
  .option('--seconds <count>', 'of load for each workload', '10')
  .option('--warmup <count>', 'seconds of load that are not counted', '3')
  .option('--connections <count>', 'requests in flight', '64')
  .option('--rows <count>', 'for items and loop')
  .parse();

const { server: servers, ...load } = program.opts();
const unknown = program.args.filter((name) => !WORKLOADS.includes(name));
if (unknown.length > 0) program.error(`error: no workload ${unknown.join(', ')}. Choose from ${WORKLOADS.join(', ')}`);
for (const [name, value] of Object.entries(load))
  if (!/^\d+$/.test(value)) program.error(`error: --${name} takes a whole number`);
const flags = Object.entries(load).map(([name, value]) => `--${name}=${value}`);

async function measure(server: string): Promise<Result[]> {
  await using held = new AsyncDisposableStack();
  console.error(`Starting ${server}`);
  const api = await SERVERS[server]!(held);
  const results: Result[] = [];
  for (const workload of program.args.length > 0 ? program.args : WORKLOADS) {
    const line = await runCheck('bench/run.mjs', api, [...flags, workload]);
    console.error(line.trim());
    results.push({ server, ...JSON.parse(line) });
  }
  return results;
}

const results: Result[] = [];
for (const server of servers) results.push(...(await measure(server).catch(({ message }) => program.error(message))));
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node.js ${process.version}, n8n ${N8N_VERSION}\n`);
console.log(tableOf(results));
