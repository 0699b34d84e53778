import type { ChildProcess } from 'node:child_process';
import { on } from 'node:events';

/** What a member tells the supervisor. The supervisor's only message asks for the metrics. */
export type Report = { kind: 'ready'; setupLink?: string } | { kind: 'metrics'; metrics: object[] };

export async function nextReport<Kind extends Report['kind']>(
  member: ChildProcess,
  kind: Kind,
  signal?: AbortSignal,
): Promise<Extract<Report, { kind: Kind }>> {
  for await (const [report] of on(member, 'message', { signal }) as AsyncIterable<[Report]>)
    if (report.kind === kind) return report as Extract<Report, { kind: Kind }>;
  throw new Error('The member sends no more reports');
}
