{{/* Leaves room for a suffix in the 52 characters of a StatefulSet's name. */}}
{{- define "millrace.name" -}}
{{- ternary .Release.Name (printf "%s-millrace" .Release.Name) (contains "millrace" .Release.Name) | trunc 44 | trimSuffix "-" -}}
{{- end -}}

{{- define "millrace.secret" -}}
{{- default (printf "%s-keys" (include "millrace.name" .)) .Values.existingSecret -}}
{{- end -}}

{{/* Prometheus's `job` label, which tells installations apart. */}}
{{- define "millrace.job" -}}
millrace/{{ .Release.Namespace }}/{{ .Release.Name }}
{{- end -}}

{{- define "millrace.release" -}}
app.kubernetes.io/name: millrace
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* Takes the root context and a role. */}}
{{- define "millrace.labels" -}}
{{ include "millrace.release" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Selects the pods of the three services. */}}
{{- define "millrace.services" -}}
matchLabels: {{- include "millrace.release" . | nindent 2 }}
matchExpressions:
  - { key: app.kubernetes.io/component, operator: In, values: [gateway, orchestrator, worker] }
{{- end -}}
