{{- $name := include "millrace.name" . }}
{{- if or .Values.mongodb.enabled .Values.nats.enabled }}
# Pods read this before the Secret, so a Secret's servers are never passed over for the trial's.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-trial
  labels: {{- include "millrace.release" . | nindent 4 }}
data:
  {{- if .Values.mongodb.enabled }}
  MILLRACE_MONGO_URL: mongodb://{{ $name }}-mongodb:27017/?directConnection=true
  {{- end }}
  {{- if .Values.nats.enabled }}
  MILLRACE_NATS_URL: nats://{{ $name }}-nats:4222
  {{- end }}
{{- end }}
