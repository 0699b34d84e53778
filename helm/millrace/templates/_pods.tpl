{{- define "millrace.restricted" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: { drop: [ALL] }
{{- end -}}

{{/* The variables of every service. */}}
{{- define "millrace.env" -}}
{{- $name := include "millrace.name" . }}
{{- $plain := dict "MILLRACE_HOST" "0.0.0.0" "MILLRACE_PORT" "5678" "MILLRACE_METRICS_PORT" "9464" }}
{{- $secret := list "MILLRACE_API_KEY" "MILLRACE_ENCRYPTION_KEY" }}
{{- if .Values.mongodb.enabled }}
{{- $_ := set $plain "MILLRACE_MONGO_URL" (printf "mongodb://%s-mongodb:27017/?directConnection=true" $name) }}
{{- else }}{{ $secret = append $secret "MILLRACE_MONGO_URL" }}{{ end }}
{{- if .Values.nats.enabled }}
{{- $_ := set $plain "MILLRACE_NATS_URL" (printf "nats://%s-nats:4222" $name) }}
{{- else }}{{ $secret = append $secret "MILLRACE_NATS_URL" }}{{ end }}
{{- $given := merge (dict) .Values.settings }}
{{- if .Values.ingress.enabled }}
{{- $scheme := ternary "http" "https" (empty .Values.ingress.tlsSecret) }}
{{- $given = merge $given (dict "MILLRACE_PUBLIC_URL" (printf "%s://%s" $scheme .Values.ingress.host)) }}
{{- end }}
{{- range $variable, $value := merge $plain $given .Values.env }}
{{- /* toString would write a large number with an exponent. */}}
- { name: {{ quote $variable }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }} }
{{- end }}
{{- range $secret }}
- name: {{ . }}
  valueFrom:
    secretKeyRef: { name: {{ include "millrace.secret" $ | quote }}, key: {{ . }} }
{{- end }}
{{- end -}}
