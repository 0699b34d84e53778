import type { Query, Server, ServerOptions } from '../remote/server.ts';

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export interface FilterOptions extends ServerOptions {
  workflow?: string;
  status?: string;
  node?: string;
  cause?: string;
  mode?: string;
  data?: string[];
  since?: string;
  until?: string;
  json?: boolean;
}

/** An age becomes a time. The server checks anything else. */
function timeOf(text: string | undefined): string | undefined {
  const [, amount, unit] = /^(\d{1,5})([smhd])$/.exec(text ?? '') ?? [];
  return unit ? new Date(Date.now() - Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS]).toISOString() : text;
}

export async function filterOf(
  server: Server,
  { workflow, status, node, cause, mode, data, since, until }: FilterOptions,
): Promise<Query> {
  return {
    workflowId: workflow === undefined ? undefined : await server.workflowId(workflow),
    status: status?.split(',').map((each) => each.trim()),
    failedNode: node,
    cause,
    mode,
    customData: data,
    startedAfter: timeOf(since),
    startedBefore: timeOf(until),
  };
}
