{{- $name := include "millrace.name" . }}
{{- range $role := list "gateway" "orchestrator" "worker" }}
{{- $own := (get $.Values $role).autoscaling }}
{{- if $own.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ $name }}-{{ $role }}
  labels: {{- include "millrace.labels" (list $ $role) | nindent 4 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $name }}-{{ $role }} }
  minReplicas: {{ $own.minReplicas }}
  maxReplicas: {{ $own.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $own.cpuPercent }} }
{{- end }}
{{- end }}
{{- if .Values.keda.enabled }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ $name }}-worker
  labels: {{- include "millrace.labels" (list . "worker") | nindent 4 }}
spec:
  scaleTargetRef: { name: {{ $name }}-worker }
  minReplicaCount: {{ .Values.keda.minReplicas }}
  maxReplicaCount: {{ .Values.keda.maxReplicas }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ quote .Values.keda.prometheusUrl }}
        query: sum(max by (workflow) (millrace_cluster_backlog{job="{{ include "millrace.job" . }}"})) or vector(0)
        threshold: {{ int .Values.keda.backlogPerWorker | quote }}
{{- end }}
