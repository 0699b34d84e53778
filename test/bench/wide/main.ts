// Times what the headline's workloads leave out. See ../README.md.
import { Argument, Command } from 'commander';
import { markdown } from '../table.ts';
import { scale, startup } from './processes.ts';
import { bodies, lengths, nodes } from './sizes.ts';
import { store } from './store.ts';
import { telemetry } from './telemetry.ts';
import { latency, options, soak, workflows } from './traffic.ts';

const PARTS = { startup, latency, lengths, bodies, nodes, options, telemetry, workflows, scale, store, soak };

const { args } = new Command('npm run bench:wide --')
  .addArgument(new Argument('[parts...]', 'default: all').choices(Object.keys(PARTS)))
  .parse();

const rows: string[][] = [];
for (const name of args.length > 0 ? args : Object.keys(PARTS)) {
  for await (const { what, measured, goal, isMet } of PARTS[name]()) {
    rows.push([what, measured, goal, isMet ? 'yes' : '**no**']);
    console.error(rows.at(-1)!.join(' | '));
  }
}
console.log(markdown(['What', 'Measured', 'Goal', 'Met'], rows));
