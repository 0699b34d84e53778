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

/** An age becomes a time. The server checks a date. */
function timeOf(option: string, text: string | undefined): string | undefined {
  const [, amount, unit] = /^(\d{1,5})([smhd])$/.exec(text ?? '') ?? [];
  if (unit) return new Date(Date.now() - Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS]).toISOString();
  if (text === undefined || /^\d{4}-/.test(text)) return text;
  throw new Error(`${option} takes an ISO time, or an age such as 15m, 2h or 7d, not "${text}"`);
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
    startedAfter: timeOf('--since', since),
    startedBefore: timeOf('--until', until),
  };
}
