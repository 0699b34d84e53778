import { dashboard, figure, graph, inRange, perSecond, quantiles, series } from './panels.js';

const eachProcess = (query) => ({ '{{service}} {{instance}}': `max by (service, instance) (${query})` });
const processes = (title, service) =>
  figure(title, 'short', `count(${series('process_start_time_seconds', `service="${service}"`)})`);

export const health = dashboard({
  name: 'health',
  title: 'cluster health',
  rows: [
    [
      processes('Gateways', 'gateway'),
      processes('Orchestrators', 'orchestrator'),
      processes('Workers', 'worker'),
      figure('Redeliveries', 'short', inRange(series('millrace_redeliveries_total'))),
      figure('Repairs', 'short', inRange(series('millrace_repairs_total'))),
      figure('Sandbox restarts', 'short', inRange(series('millrace_sandbox_restarts_total'))),
    ],
    [
      graph('Steps by outcome', 'ops', { '{{outcome}}': perSecond(series('millrace_steps_total'), 'outcome') }),
      graph('Busy slots', 'percentunit', eachProcess(`${series('millrace_busy_slots')} / ${series('millrace_slots')}`)),
      graph('Faults mended', 'ops', {
        redeliveries: perSecond(series('millrace_redeliveries_total')),
        repairs: perSecond(series('millrace_repairs_total')),
        'sandbox restarts': perSecond(series('millrace_sandbox_restarts_total')),
      }),
    ],
    [
      graph('Connected', 'short', {
        '{{service}} to {{to}}': `min by (service, to) (${series('millrace_connected')})`,
      }),
      graph('Time to commit', 's', quantiles(series('millrace_commit_seconds_bucket'))),
      graph('Steps in a commit', 'short', quantiles(series('millrace_commit_batch_steps_bucket'))),
    ],
    [
      graph(
        'CPU, of one core',
        'percentunit',
        eachProcess(`rate(${series('process_cpu_seconds_total')}[$__rate_interval])`),
      ),
      graph('Memory, without the sandbox', 'bytes', eachProcess(series('process_resident_memory_bytes'))),
      graph('Event-loop lag', 's', eachProcess(series('nodejs_eventloop_lag_seconds'))),
    ],
  ],
});
