import { collectDefaultMetrics, type Registry } from 'prom-client';

/** Gauges named like counters, which `promtool check metrics` refuses. */
const MISNAMED = ['nodejs_active_handles_total', 'nodejs_active_requests_total', 'nodejs_active_resources_total'];
/** The default of 10 ms would wake an idle process a hundred times a second. */
const LAG_SAMPLE_MS = 100;

/** CPU, memory, garbage collection and event-loop lag. */
export function collectProcessMetrics(register: Registry): void {
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: LAG_SAMPLE_MS });
  for (const name of MISNAMED) register.removeSingleMetric(name);
}
