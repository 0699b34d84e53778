{{- define "millrace.restricted" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: { drop: [ALL] }
{{- end -}}

{{/* The variables of every service. */}}
{{- define "millrace.env" -}}
{{- $plain := dict "MILLRACE_HOST" "0.0.0.0" "MILLRACE_PORT" "5678" "MILLRACE_METRICS_PORT" "9464" }}
{{- if .Values.nodePackages }}{{ $_ := set $plain "MILLRACE_NODES_DIR" "/tmp/node-packages" }}{{ end }}
{{- $secret := list "MILLRACE_API_KEY" "MILLRACE_ENCRYPTION_KEY" }}
{{- if not .Values.mongodb.enabled }}{{ $secret = append $secret "MILLRACE_MONGO_URL" }}{{ end }}
{{- if not .Values.nats.enabled }}{{ $secret = append $secret "MILLRACE_NATS_URL" }}{{ end }}
{{- $given := merge (dict) .Values.settings }}
{{- if .Values.ingress.enabled }}
{{- $scheme := ternary "http" "https" (empty .Values.ingress.tlsSecret) }}
{{- $given = merge $given (dict "MILLRACE_PUBLIC_URL" (printf "%s://%s" $scheme .Values.ingress.host)) }}
{{- end }}
{{- range $variable, $value := merge $plain $given .Values.env }}
{{- /* toString would write a large number with an exponent. */}}
- { name: {{ quote $variable }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }} }
{{- end }}
{{- /* Named one by one, so that a pod whose Secret lacks one says so. */}}
{{- range $secret }}
{{- if not (hasKey $.Values.env (printf "%s_FILE" .)) }}
- name: {{ . }}
  valueFrom:
    secretKeyRef: { name: {{ include "millrace.secret" $ | quote }}, key: {{ . }} }
{{- end }}
{{- end }}
{{- end -}}
