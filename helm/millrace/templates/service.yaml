{{- $labels := include "millrace.labels" (list . "gateway") -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "millrace.name" . }}
  labels: {{- $labels | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: http }
