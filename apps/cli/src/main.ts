import { enableCompileCache } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Counts } from './cluster/cluster.ts';
import { addNodeCommands, addWorkflowCommands, exitOnMisuse } from './commands.ts';
import { runUntilStopped } from './lifetime.ts';
import type { Role } from './services/index.ts';

/** Defined by the build. */
declare const MILLRACE_VERSION: string;

const MAX_REPLICAS = 64;
const DUTIES: Record<Role, string> = {
  gateway: 'serves webhooks and the API',
  orchestrator: 'admits executions and commits their steps',
  worker: 'runs steps',
};

function replicas(role: Role): Option {
  return new Option(`--${role}s <count>`, `how many ${role}s to run`).default(1).argParser((text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_REPLICAS) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_REPLICAS}.`);
  });
}

// Each command imports its own code, and compiles it once for all later starts: a restart is that much sooner.
enableCompileCache();

const program = new Command('millrace')
  .description("Runs n8n's workflows durably. Settings are MILLRACE_* environment variables.")
  .version(MILLRACE_VERSION)
  .exitOverride(exitOnMisuse);

program
  .command('start')
  .description('run everything in one process, on SQLite')
  .action(() => runUntilStopped(async (held) => (await import('./embedded.ts')).startEmbedded(held)));

program
  .command('cluster')
  .description('run NATS, MongoDB and the services as supervised processes')
  .addOption(replicas('gateway'))
  .addOption(replicas('orchestrator'))
  .addOption(replicas('worker'))
  .action((counts: Counts) =>
    runUntilStopped(async (held) => (await import('./cluster/cluster.ts')).startCluster(held, counts)),
  );

for (const role of Object.keys(DUTIES) as Role[])
  program
    .command(role)
    .description(`run one ${role}, which ${DUTIES[role]}`)
    .action(() => runUntilStopped(async (held) => (await import('./single.ts')).startSingle(held, role)));

program
  .command('doctor')
  .description('check the settings and the servers, and say how to mend them')
  .action(async () => process.exit(await (await import('./doctor/doctor.ts')).doctor()));

program.command('member <role> <replica>', { hidden: true }).action((role: Role, replica: string) => {
  // A Ctrl-C reaches the supervisor too, which stops its members in order.
  process.on('SIGINT', () => {});
  return runUntilStopped(
    async (held) => (await import('./cluster/member.ts')).startMember(held, role, replica),
    ['SIGTERM'],
  );
});

addWorkflowCommands(program);
addNodeCommands(program);

await program.parseAsync();
