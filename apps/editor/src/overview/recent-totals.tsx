import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi } from '../api/queries.ts';
import { duration, number } from '../ui/format.ts';
import { KEPT_MS, summaryOf, useOverview } from './readings.ts';

const EVERY_MS = 10_000;

export function RecentTotals(): ReactNode {
  const overview = useOverview(EVERY_MS).data;
  const unresolved = useApi<{ count: number }>('/executions/count?status=error,crashed&resolved=false&manual=false', {
    every: EVERY_MS,
  }).data;
  const recent = overview && summaryOf(overview, KEPT_MS);
  const totals = [
    ['Executions in 15 minutes', recent && number(recent.finished), '/executions'],
    ['Latency, p95', recent?.p95 !== undefined && duration(recent.p95), '/overview'],
    ['Queued', overview && number(overview.workflows.reduce((sum, { backlog }) => sum + backlog, 0)), '/overview'],
    ['Unresolved failures', unresolved && number(unresolved.count), '/executions?view=causes'],
  ] as const;
  return (
    <div className="totals">
      {totals.map(([label, value, href]) => (
        <Link key={label} href={href} className="card">
          <small>{label}</small>
          <strong>{value || '–'}</strong>
        </Link>
      ))}
    </div>
  );
}
