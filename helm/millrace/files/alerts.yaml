# Each alert has a section in docs/runbooks.md. The chart narrows the `job` matcher to its own release.
groups:
  - name: millrace
    rules:
      - alert: MillraceServiceDown
        # The second half finds a service whose targets have gone altogether.
        expr: |
          (max by (job, service) (up{job=~"millrace.*"}) or 0 * max by (job, service) (max_over_time(up{job=~"millrace.*"}[1d]))) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.service }} answers
          runbook: docs/runbooks.md#millraceservicedown
      - alert: MillraceDisconnected
        expr: min by (job, service, to) (millrace_connected{job=~"millrace.*"}) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A {{ $labels.service }} cannot reach its {{ $labels.to }}
          runbook: docs/runbooks.md#millracedisconnected
      - alert: MillraceWebhooksRefused
        expr: |
          sum by (job) (rate(millrace_webhook_answers_total{job=~"millrace.*", code="503"}[5m]))
            / sum by (job) (rate(millrace_webhook_answers_total{job=~"millrace.*"}[5m])) > 0.01
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value | humanizePercentage }} of webhook requests get 503'
          runbook: docs/runbooks.md#millracewebhooksrefused
      - alert: MillraceBacklogOld
        expr: max by (job, workflow) (millrace_cluster_backlog_age_seconds{job=~"millrace.*"}) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: An execution of {{ $labels.workflow }} has queued for {{ $value | humanizeDuration }}
          runbook: docs/runbooks.md#millracebacklogold
      - alert: MillraceWorkflowFailing
        expr: |
          sum by (job, workflow) (rate(millrace_executions_total{job=~"millrace.*", status=~"error|crashed"}[15m]))
            / sum by (job, workflow) (rate(millrace_executions_total{job=~"millrace.*"}[15m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of the executions of {{ $labels.workflow }} fail'
          runbook: docs/runbooks.md#millraceworkflowfailing
      - alert: MillraceExecutionCrashed
        # A series begins at its first crash, which `increase` does not see.
        expr: |
          count by (job, workflow) (
            increase(millrace_executions_total{job=~"millrace.*", status="crashed"}[15m]) > 0
            or (millrace_executions_total{job=~"millrace.*", status="crashed"} unless millrace_executions_total offset 15m)
          )
        labels: { severity: warning }
        annotations:
          summary: An execution of {{ $labels.workflow }} kept killing its worker
          runbook: docs/runbooks.md#millraceexecutioncrashed
      - alert: MillraceCommitsSlow
        expr: histogram_quantile(0.99, sum by (job, le) (rate(millrace_commit_seconds_bucket{job=~"millrace.*"}[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 1% of commits take over a second
          runbook: docs/runbooks.md#millracecommitsslow
      - alert: MillraceWorkersFull
        expr: sum by (job) (millrace_busy_slots{job=~"millrace.*"}) / sum by (job) (millrace_slots{job=~"millrace.*"}) > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of worker slots are busy'
          runbook: docs/runbooks.md#millraceworkersfull
      - alert: MillraceStepsRepeated
        expr: |
          sum by (job) (rate(millrace_redeliveries_total{job=~"millrace.*"}[5m]) + rate(millrace_repairs_total{job=~"millrace.*"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Steps keep being lost or delivered again
          runbook: docs/runbooks.md#millracestepsrepeated
      - alert: MillraceSandboxRestarting
        expr: sum by (job) (increase(millrace_sandbox_restarts_total{job=~"millrace.*"}[15m])) > 5
        labels: { severity: warning }
        annotations:
          summary: User code keeps ending its sandbox
          runbook: docs/runbooks.md#millracesandboxrestarting
