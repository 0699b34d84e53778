{{- if not .Values.existingSecret }}
{{- $name := include "millrace.secret" . }}
{{- $earlier := default dict (lookup "v1" "Secret" .Release.Namespace $name).data }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "millrace.release" . | nindent 4 }}
  annotations:
    # The database's volume outlives the release, and its credentials cannot be read without this.
    helm.sh/resource-policy: keep
data:
  {{- range list "MILLRACE_API_KEY" "MILLRACE_ENCRYPTION_KEY" }}
  {{- if or (hasKey $earlier .) (not (hasKey $.Values.env (printf "%s_FILE" .))) }}
  {{ . }}: {{ get $earlier . | default (randAlphaNum 48 | b64enc) | quote }}
  {{- end }}
  {{- end }}
{{- end }}
