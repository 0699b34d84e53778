{{/* Leaves room for "-orchestrator" in the 63 characters of a name. */}}
{{- define "millrace.name" -}}
{{- ternary .Release.Name (printf "%s-millrace" .Release.Name) (contains "millrace" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{/* Takes the root context and a role. */}}
{{- define "millrace.labels" -}}
app.kubernetes.io/name: millrace
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}
