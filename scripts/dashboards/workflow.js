import {
  choice,
  dashboard,
  executionsLink,
  figure,
  graph,
  inRange,
  once,
  orZero,
  perSecond,
  quantiles,
  series,
} from './panels.js';

const own = (name, ...matchers) => series(`millrace_${name}`, 'workflow="$workflow"', ...matchers);
const level = (name) => orZero(`sum(${once(own(name))})`);
const rate = (name) => orZero(perSecond(own(name)));
const list = (status) => [executionsLink('These executions', `workflow=\${workflow}&status=${status}`)];

export const workflow = dashboard({
  name: 'workflow',
  title: 'one workflow',
  // A workflow that is only called, or only queues, has ended no execution.
  variables: [
    choice(
      'workflow',
      'Workflow',
      series('', '__name__=~"millrace_(executions_total|jobs_total|waits_total|cluster_backlog)"'),
    ),
  ],
  rows: [
    [
      figure('Succeeded', 'short', orZero(inRange(own('executions_total', 'status="success"'))), list('success')),
      figure(
        'Failed',
        'short',
        orZero(inRange(own('executions_total', 'status=~"error|crashed"'))),
        list('error,crashed'),
      ),
      figure('Running', 'short', level('cluster_running'), list('running')),
      figure('Backlog', 'short', level('cluster_backlog'), list('new')),
    ],
    [
      graph(
        'Executions by status',
        'ops',
        { '{{status}}': perSecond(own('executions_total'), 'status') },
        list('${__field.labels.status}'),
      ),
      graph('Time to start', 's', quantiles(own('start_seconds_bucket'))),
      graph('Time to finish, with waits', 's', quantiles(own('finish_seconds_bucket'))),
    ],
    [
      graph(
        'Its lane',
        'short',
        { backlog: level('cluster_backlog'), running: level('cluster_running') },
        list('new,running'),
      ),
      graph('Age of the backlog', 's', { oldest: level('cluster_backlog_age_seconds') }, list('new')),
      graph('Waits, retries and calls', 'ops', {
        waits: rate('waits_total'),
        'node retries': rate('node_retries_total'),
        'called as a sub-workflow': rate('jobs_total'),
      }),
    ],
  ],
});
