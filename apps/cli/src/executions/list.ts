import { connect, type Query, type Server } from '../remote/server.ts';
import { coloured, remark, say, sayJson } from '../terminal.ts';
import { durationOf, type Summary } from './execution.ts';
import { filterOf, type FilterOptions } from './filters.ts';

const LARGEST_PAGE = 250;

/** Writes executions as lines, and asks for the name of each workflow once. */
export function lineWriter(server: Server): (execution: Summary) => Promise<void> {
  const names = new Map<string, string>();
  return async (execution) => {
    const { id, workflowId, status, startedAt, failedNode, cause } = execution;
    if (!names.has(workflowId)) {
      const workflow = await server.get<{ name: string }>(`/workflows/${workflowId}`).catch(() => undefined);
      names.set(workflowId, workflow?.name ?? workflowId);
    }
    const failure = [failedNode && `"${failedNode}"`, cause].filter(Boolean).join(': ');
    say(
      [
        id,
        startedAt,
        coloured(status, status.padEnd(8)),
        durationOf(execution).padStart(7),
        names.get(workflowId),
        failure,
      ]
        .join('  ')
        .trimEnd(),
    );
  };
}

export async function latest(server: Server, filter: Query, limit: number): Promise<Summary[]> {
  const found: Summary[] = [];
  for await (const execution of server.each<Summary>('/executions', {
    ...filter,
    limit: Math.min(limit, LARGEST_PAGE),
  })) {
    if (found.push(execution) === limit) break;
  }
  return found;
}

export async function list(options: FilterOptions & { limit: number; search?: string }): Promise<number> {
  const server = connect(options);
  const executions = await latest(
    server,
    { ...(await filterOf(server, options)), search: options.search },
    options.limit,
  );
  if (options.json) return (sayJson(executions), 0);
  const write = lineWriter(server);
  for (const execution of executions) await write(execution);
  if (executions.length === 0) remark('No execution fits');
  return 0;
}
