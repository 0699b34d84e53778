rule_files: [../../helm/millrace/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a service is down when none of its replicas answers, or none is left
    input_series:
      - { series: 'up{job="millrace", service="gateway", instance="a"}', values: '1x20' }
      - { series: 'up{job="millrace", service="gateway", instance="b"}', values: '0x20' }
      - { series: 'up{job="millrace", service="worker"}', values: '1x4 0x15' }
      - { series: 'up{job="millrace", service="orchestrator"}', values: '1x9 stale' }
    promql_expr_test:
      - expr: count by (service) (ALERTS{alertname="MillraceServiceDown", alertstate="firing"})
        eval_time: 6m
        exp_samples: []
      - expr: count by (service) (ALERTS{alertname="MillraceServiceDown", alertstate="firing"})
        eval_time: 8m
        exp_samples: [{ labels: '{service="worker"}', value: 1 }]
      - expr: count by (service) (ALERTS{alertname="MillraceServiceDown", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{service="orchestrator"}', value: 1 }, { labels: '{service="worker"}', value: 1 }]

  - name: one process that is cut off for minutes alerts, and a short break does not
    input_series:
      - { series: 'millrace_connected{job="millrace", service="worker", to="queue", instance="a"}', values: '1x20' }
      - { series: 'millrace_connected{job="millrace", service="worker", to="queue", instance="b"}', values: '1x4 0x15' }
      - { series: 'millrace_connected{job="millrace", service="gateway", to="database"}', values: '1x8 0 1x10' }
    promql_expr_test:
      - expr: count by (service, to) (ALERTS{alertname="MillraceDisconnected", alertstate="firing"})
        eval_time: 10m
        exp_samples: [{ labels: '{service="worker", to="queue"}', value: 1 }]

  - name: 503 counts, and a workflow's own 500 does not
    input_series:
      - { series: 'millrace_webhook_answers_total{job="millrace", code="500"}', values: '0+100x30' }
      - { series: 'millrace_webhook_answers_total{job="millrace", code="503"}', values: '0x10 10+10x20' }
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="MillraceWebhooksRefused", alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="MillraceWebhooksRefused", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{job="millrace"}', value: 1 }]

  - name: an old backlog alerts once, however many orchestrators see it
    input_series:
      - {
          series: 'millrace_cluster_backlog_age_seconds{job="millrace", workflow="late", instance="a"}',
          values: '0+60x20',
        }
      - {
          series: 'millrace_cluster_backlog_age_seconds{job="millrace", workflow="late", instance="b"}',
          values: '0+60x20',
        }
      - { series: 'millrace_cluster_backlog_age_seconds{job="millrace", workflow="busy"}', values: '200x20' }
    promql_expr_test:
      - expr: count by (workflow) (ALERTS{alertname="MillraceBacklogOld", alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: count by (workflow) (ALERTS{alertname="MillraceBacklogOld", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{workflow="late"}', value: 1 }]

  - name: a workflow fails by its own share, and a stop is no failure
    input_series:
      - { series: 'millrace_executions_total{job="millrace", workflow="bad", status="success"}', values: '0+4x30' }
      - { series: 'millrace_executions_total{job="millrace", workflow="bad", status="error"}', values: '0+1x30' }
      - { series: 'millrace_executions_total{job="millrace", workflow="good", status="canceled"}', values: '0+100x30' }
      - { series: 'millrace_executions_total{job="millrace", workflow="good", status="error"}', values: '0+5x30' }
    promql_expr_test:
      - expr: count by (workflow) (ALERTS{alertname="MillraceWorkflowFailing", alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (workflow) (ALERTS{alertname="MillraceWorkflowFailing", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{workflow="bad"}', value: 1 }]

  - name: the first crash alerts, and so does a later one
    input_series:
      - { series: 'millrace_executions_total{job="millrace", workflow="a", status="crashed"}', values: '_x5 1x30 2x10' }
    promql_expr_test:
      - expr: count by (workflow) (ALERTS{alertname="MillraceExecutionCrashed", alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (workflow) (ALERTS{alertname="MillraceExecutionCrashed", alertstate="firing"})
        eval_time: 6m
        exp_samples: [{ labels: '{workflow="a"}', value: 1 }]
      - expr: count by (workflow) (ALERTS{alertname="MillraceExecutionCrashed", alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (workflow) (ALERTS{alertname="MillraceExecutionCrashed", alertstate="firing"})
        eval_time: 40m
        exp_samples: [{ labels: '{workflow="a"}', value: 1 }]

  - name: commits are slow when over 1% exceed a second
    input_series:
      - { series: 'millrace_commit_seconds_bucket{job="millrace", le="1"}', values: '0+100x15 1590+90x25' }
      - { series: 'millrace_commit_seconds_bucket{job="millrace", le="2.5"}', values: '0+100x41' }
      - { series: 'millrace_commit_seconds_bucket{job="millrace", le="+Inf"}', values: '0+100x41' }
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="MillraceCommitsSlow", alertstate="firing"})
        eval_time: 15m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="MillraceCommitsSlow", alertstate="firing"})
        eval_time: 35m
        exp_samples: [{ labels: '{job="millrace"}', value: 1 }]

  - name: workers are full together, not one by one
    input_series:
      - { series: 'millrace_slots{job="millrace", instance="a"}', values: '100x40' }
      - { series: 'millrace_slots{job="millrace", instance="b"}', values: '100x40' }
      - { series: 'millrace_busy_slots{job="millrace", instance="a"}', values: '100x40' }
      - { series: 'millrace_busy_slots{job="millrace", instance="b"}', values: '10x15 95x25' }
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="MillraceWorkersFull", alertstate="firing"})
        eval_time: 15m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="MillraceWorkersFull", alertstate="firing"})
        eval_time: 30m
        exp_samples: [{ labels: '{job="millrace"}', value: 1 }]

  - name: one burst of redeliveries passes, and steady repairs do not
    input_series:
      - { series: 'millrace_redeliveries_total{job="millrace"}', values: '0 500x60' }
      - { series: 'millrace_repairs_total{job="millrace"}', values: '0x25 1+1x35' }
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="MillraceStepsRepeated", alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="MillraceStepsRepeated", alertstate="firing"})
        eval_time: 50m
        exp_samples: [{ labels: '{job="millrace"}', value: 1 }]

  - name: one restart of the sandbox passes, and many do not
    input_series:
      - { series: 'millrace_sandbox_restarts_total{job="millrace"}', values: '0 1x19 2+1x20' }
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="MillraceSandboxRestarting", alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="MillraceSandboxRestarting", alertstate="firing"})
        eval_time: 35m
        exp_samples: [{ labels: '{job="millrace"}', value: 1 }]
