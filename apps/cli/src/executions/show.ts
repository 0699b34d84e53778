import { connect, type ServerOptions } from '../remote/server.ts';
import { coloured, counted, say, sayJson } from '../terminal.ts';
import { durationOf, type Job, type NodeRun, pathOf, readExecution, runsOf } from './execution.ts';

interface Branch {
  text: string;
  below: Branch[];
}

function describeRun(node: string, { data, error, executionTime }: NodeRun): string {
  if (error) return `${coloured('error', '✗')} ${node}: ${error.message}`;
  const counts = data!.main.map((items) => items.length);
  const items = counts.length > 1 ? `${counts.join(' | ')} items` : counted(counts[0] ?? 0, 'item');
  return `${coloured('success', '✓')} ${node}: ${items}, ${executionTime} ms`;
}

function branchOf(job: Job): Branch {
  const called = Map.groupBy(job.jobs, ({ caller }) => `${caller!.run} ${caller!.node}`);
  const below = runsOf(job).map(([node, run, index]): Branch => {
    const jobs = called.get(`${index} ${node}`) ?? [];
    called.delete(`${index} ${node}`);
    const warnings = (run.warnings ?? []).map(({ message }) => ({
      text: coloured('warning', `warning: ${message}`),
      below: [],
    }));
    return { text: describeRun(node, run), below: [...warnings, ...jobs.map(branchOf)] };
  });
  // A call that has not returned has no node run yet.
  for (const jobs of called.values()) below.push({ text: `… ${jobs[0]!.caller!.node}`, below: jobs.map(branchOf) });
  return {
    text: [job.workflowName, coloured(job.status), durationOf(job), job.detached && 'not waited for']
      .filter(Boolean)
      .join('  '),
    below,
  };
}

function draw({ below }: Branch, margin = ''): void {
  for (const [index, branch] of below.entries()) {
    const isLast = index === below.length - 1;
    say(`${margin}${isLast ? '└─' : '├─'} ${branch.text}`);
    draw(branch, margin + (isLast ? '   ' : '│  '));
  }
}

export async function show(id: string, options: ServerOptions & { json?: boolean }): Promise<number> {
  const server = connect(options);
  if (options.json) return (sayJson(await server.get(pathOf(id), { includeData: true })), 0);
  const { mode, startedAt, jobs } = await readExecution(server, id);
  const root = branchOf(jobs[0]);
  say(`Execution ${id}  ${mode}  ${startedAt}\n${root.text}`);
  draw(root);
  return 0;
}
