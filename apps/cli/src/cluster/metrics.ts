import type { ChildProcess } from 'node:child_process';
import cluster from 'node:cluster';
import { AggregatorRegistry, type Registry } from 'prom-client';
import { nextReport } from './reports.ts';

const ANSWER_LIMIT_MS = 2000;

/** A member that is starting, dead or frozen is left out. prom-client's own gathering would fail the whole scrape. */
async function metricsOf(member: ChildProcess): Promise<object[]> {
  member.send('metrics');
  return nextReport(member, 'metrics', AbortSignal.timeout(ANSWER_LIMIT_MS)).then(
    ({ metrics }) => metrics,
    () => [],
  );
}

/** The supervisor's metrics and every member's. Their labels keep the members apart. */
export async function gatherMetrics(own: Registry): Promise<Registry> {
  const members = Object.values(cluster.workers ?? {}).map((worker) => metricsOf(worker!.process));
  return AggregatorRegistry.aggregate(await Promise.all([own.getMetricsAsJSON(), ...members]));
}
