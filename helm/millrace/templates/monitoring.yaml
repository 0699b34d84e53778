{{- $name := include "millrace.name" . }}
{{- $job := include "millrace.job" . }}
{{- $release := include "millrace.release" . | fromYaml }}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-metrics
  labels: {{- include "millrace.labels" (list . "metrics") | nindent 4 }}
spec:
  clusterIP: None
  # The trial's servers match too, but have no port of this name.
  selector: {{ toJson $release }}
  ports:
    - { name: metrics, port: 9464, targetPort: metrics }
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  labels: {{ merge (dict) $release .Values.serviceMonitor.labels | toJson }}
spec:
  selector:
    matchLabels: {{- include "millrace.labels" (list . "metrics") | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval }}
      relabelings:
        - { action: replace, targetLabel: job, replacement: {{ quote $job }} }
        - { action: replace, targetLabel: service, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component] }
        - { action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name] }
{{- end }}
{{- if .Values.rules.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ merge (dict) $release .Values.rules.labels | toJson }}
spec: {{- .Files.Get "files/alerts.yaml" | replace `job=~"millrace.*"` (printf "job=%q" $job) | nindent 2 }}
{{- end }}
{{- if .Values.dashboards.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboards
  labels: {{ merge (dict) $release .Values.dashboards.labels | toJson }}
data:
  {{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
  millrace-{{ base $path }}: {{ $.Files.Get $path | replace "http://127.0.0.1:5678" (trimSuffix "/" $.Values.dashboards.apiUrl) | toJson }}
  {{- end }}
{{- end }}
