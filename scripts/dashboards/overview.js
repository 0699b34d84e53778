import {
  dashboard,
  executionsLink,
  figure,
  graph,
  inRange,
  once,
  orZero,
  perSecond,
  quantile,
  quantiles,
  series,
} from './panels.js';

const CLICKED = '${__field.labels.workflow}';
const ended = series('millrace_executions_total');
const failed = series('millrace_executions_total', 'status=~"error|crashed"');
const backlog = once(series('millrace_cluster_backlog'));
const age = once(series('millrace_cluster_backlog_age_seconds'));

const list = (status) => [executionsLink('These executions', `status=${status}`)];

/** The ten highest, each leading to its dashboard and its executions. */
const byWorkflow = (title, unit, query, filter = '') =>
  graph(title, unit, { '{{workflow}}': `topk(10, ${query})` }, [
    {
      title: 'This workflow',
      url: `/d/millrace-workflow?var-workflow=${CLICKED}&\${source:queryparam}&\${job:queryparam}&\${millrace:queryparam}&\${__url_time_range}`,
    },
    executionsLink('Its executions', `workflow=${CLICKED}${filter}`),
  ]);

export const overview = dashboard({
  name: 'overview',
  title: 'overview',
  rows: [
    [
      figure('Ended', 'short', orZero(inRange(ended)), list('success,error,canceled,crashed')),
      figure('Failed', 'short', orZero(inRange(failed)), list('error,crashed')),
      figure('Running', 'short', orZero(`sum(${once(series('millrace_cluster_running'))})`), list('running')),
      figure('Waiting', 'short', `max(${series('millrace_cluster_waiting')})`, list('waiting')),
      figure('Backlog', 'short', orZero(`sum(${backlog})`), list('new')),
      figure('Oldest in the backlog', 's', orZero(`max(${age})`), list('new')),
    ],
    [
      graph(
        'Executions by status',
        'ops',
        { '{{status}}': perSecond(ended, 'status') },
        list('${__field.labels.status}'),
      ),
      byWorkflow('Busiest workflows', 'ops', perSecond(ended, 'workflow')),
      byWorkflow('Failures', 'ops', perSecond(failed, 'workflow'), '&status=error,crashed'),
    ],
    [
      byWorkflow('Backlog by workflow', 'short', backlog, '&status=new'),
      byWorkflow('Age of the backlog', 's', age, '&status=new'),
      byWorkflow('Time to start, p99', 's', quantile(0.99, series('millrace_start_seconds_bucket'), 'workflow')),
    ],
    [
      graph('Webhook answers', 'reqps', { '{{code}}': perSecond(series('millrace_webhook_answers_total'), 'code') }),
      graph('Time to answer', 's', quantiles(series('millrace_webhook_seconds_bucket'))),
      graph('Node runs', 'ops', { '{{type}}': `topk(10, ${perSecond(series('millrace_node_runs_total'), 'type')})` }),
    ],
  ],
});
