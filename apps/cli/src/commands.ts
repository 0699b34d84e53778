import { type Command, type CommanderError, InvalidArgumentError, Option } from 'commander';

// The commands for workflows that are kept as code. Each loads its own code when it runs, and gives its exit code.

/** The command could not do its work. 1 is for work that was done and found something: an error, a difference. */
const TROUBLE = 2;

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

const collect = (value: string, others: string[] = []): string[] => [...others, value];

function acting<Given extends unknown[]>(
  load: () => Promise<(...given: Given) => Promise<number>>,
): (...given: Given) => Promise<void> {
  return async (...given) => {
    // Whoever reads the output, such as `head`, has had enough.
    process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : TROUBLE));
    try {
      process.exitCode = await (await load())(...given);
    } catch (error) {
      (await import('./terminal.ts')).complain(error);
      process.exitCode = TROUBLE;
    }
  };
}

/** A wrong command or option. Commands inherit this from the program. */
export function exitOnMisuse({ exitCode }: CommanderError): never {
  process.exit(exitCode === 0 ? 0 : TROUBLE);
}

function add(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description);
}

function onServer(command: Command): Command {
  return command
    .addOption(new Option('--url <url>', 'the server (default: the one on this machine)').env('MILLRACE_URL'))
    .option('--key <key>', "its API key (default: MILLRACE_API_KEY, or the local server's own)");
}

function filtered(command: Command): Command {
  return onServer(command)
    .option('-w, --workflow <name or id>', 'only those of this workflow')
    .option('-s, --status <list>', 'of new, running, waiting, success, error, canceled, crashed')
    .option('--node <name>', 'only those that failed at this node')
    .option('--cause <text>', 'only those that failed for this cause')
    .option('--mode <mode>', 'of webhook, trigger, error, retry, manual')
    .option('--json', 'print JSON');
}

function ranged(command: Command): Command {
  return filtered(command)
    .option('--data <key=value>', 'only those with this custom data; may be repeated', collect)
    .option('--since <time>', 'an ISO time, or an age such as 15m, 2h or 7d')
    .option('--until <time>', 'the same');
}

function inBulk(command: Command): Command {
  return ranged(command)
    .option('--all', 'every one that fits, even with no filter')
    .option('--rate <count>', 'how many a second, with a filter', upTo(10_000), 100)
    .option('--dry-run', 'only count them');
}

function addLocalCommands(program: Command): void {
  add(program, 'lint <paths...>', 'find mistakes in workflow files, and in folders at any depth')
    .addOption(new Option('--json', 'print JSON').conflicts(['sarif', 'format']))
    .addOption(new Option('--sarif', 'print SARIF 2.1.0').conflicts('format'))
    .addOption(new Option('--format <format>', 'the same, by name').choices(['text', 'json', 'sarif']))
    .option('--strict', 'exit with 1 on a warning too')
    .action(acting(async () => (await import('./lint/lint.ts')).lintFiles));

  add(program, 'run <file>', 'run a workflow without a server, with real effects, and print its items')
    .option('-i, --input <file>', "the trigger's items as JSON (default: stdin, or else the trigger's pin)")
    .option('--trigger <name>', 'where to start, when there are several')
    .option('--workflows <folder>', "where its sub-workflows are (default: the file's folder)")
    .option('--credentials <file>', 'a JSON list of {name, type, data}')
    .option('--var <key=value>', 'a variable for $vars; may be repeated', collect)
    .option('--skip-waits', 'go on at once after a Wait or before a retry')
    .option('-q, --quiet', 'print no progress')
    .action(acting(async () => (await import('./local/run.ts')).runFile));

  onServer(add(program, 'test [paths...]', 'run the *.test.yaml files in these folders (default: this one)'))
    .option('--junit <file>', 'write a JUnit report too')
    .option('-t, --name <text>', 'only the tests whose name has this text')
    .addOption(
      new Option('--record <execution>', "write a test from a server's execution, beside its workflow").conflicts([
        'junit',
        'name',
      ]),
    )
    .action(acting(async () => (await import('./testing/test.ts')).testFiles));
}

function addServerCommands(program: Command): void {
  onServer(
    add(program, 'replay <workflow>', "tell what a file, or a server's draft, would have made of past executions"),
  )
    .option('-n, --last <count>', 'how many of the latest production executions', upTo(10_000), 100)
    .option('--workflows <folder>', "where the files of its sub-workflows are (default: the file's folder)")
    .option('--json', 'print JSON')
    .action(acting(async () => (await import('./remote/replay.ts')).replay));

  onServer(add(program, 'pull <folder>', "write a server's workflows to files"))
    .option('--prune', 'delete the files of workflows that the server does not have')
    .action(acting(async () => (await import('./sync/pull.ts')).pull));

  onServer(add(program, 'push <paths...>', 'check workflow files, then save and publish them on a server'))
    .option('--dry-run', 'check, and tell what would change')
    .option('--no-publish', 'save drafts, and publish or unpublish nothing')
    .action(acting(async () => (await import('./sync/push.ts')).push));

  onServer(add(program, 'diff <paths...>', 'show how workflow files differ from a server')).action(
    acting(async () => (await import('./sync/diff.ts')).diff),
  );

  onServer(
    add(program, 'import [paths...]', "bring in n8n's exports, or a running n8n's workflows, and tell which run"),
  )
    .option('--from <url>', 'a running n8n, which is only read')
    .option('--from-key <key>', 'its API key (default: N8N_API_KEY)')
    .option('--publish', 'publish those that were active and can run')
    .option('--overwrite', 'replace workflows that were imported before')
    .option('--dry-run', 'only report; this needs no server')
    .option('--json', 'print JSON')
    .action(acting(async () => (await import('./sync/import.ts')).importWorkflows));
}

function addExecutionCommands(program: Command): void {
  const executions = add(program, 'executions', "list, show, follow, retry and stop a server's executions");
  ranged(add(executions, 'list', 'list executions, newest first'))
    .option('--search <text>', 'only those whose event has this text')
    .option('-n, --limit <count>', 'how many', upTo(1_000_000), 20)
    .action(acting(async () => (await import('./executions/list.ts')).list));
  onServer(add(executions, 'show <id>', 'show an execution as a tree of jobs and node runs'))
    .option('--json', 'print JSON, with all items')
    .action(acting(async () => (await import('./executions/show.ts')).show));
  filtered(add(executions, 'tail', 'print executions as they end, until interrupted'))
    .option('-n, --limit <count>', 'how many earlier ones come first', upTo(250), 10)
    .action(acting(async () => (await import('./executions/tail.ts')).tail));
  inBulk(add(executions, 'retry [ids...]', 'retry executions from their failed node, by id or by filter'))
    .addOption(
      new Option('--use <version>', 'the version of the workflow')
        .choices(['same', 'published', 'draft'])
        .default('same'),
    )
    .action(acting(async () => (await import('./executions/act.ts')).retry));
  inBulk(add(executions, 'stop [ids...]', 'stop executions, by id or by filter')).action(
    acting(async () => (await import('./executions/act.ts')).stop),
  );
}

export function addWorkflowCommands(program: Command): void {
  program.commandsGroup('Workflows in files:');
  addLocalCommands(program);
  program.commandsGroup('Against a server:');
  addServerCommands(program);
  addExecutionCommands(program);
}

export function addNodeCommands(program: Command): void {
  const node = program
    .commandsGroup('Your own nodes:')
    .command('node')
    .description('make and install packages of nodes');
  const installing = (): Promise<typeof import('./node/install.ts')> => import('./node/install.ts');
  add(node, 'new <folder>', 'make a package with three nodes and their tests').action(
    acting(async () => (await import('./node/scaffold.ts')).scaffold),
  );
  add(node, 'install <packages...>', 'install from npm, a tarball or a folder, on this machine').action(
    acting(async () => (await installing()).install),
  );
  add(node, 'list', 'list the installed packages, and say which are broken').action(
    acting(async () => (await installing()).list),
  );
  add(node, 'remove <package>', 'remove an installed package').action(acting(async () => (await installing()).remove));
}
