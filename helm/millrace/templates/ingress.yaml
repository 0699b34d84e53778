{{- with .Values.ingress }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "millrace.name" $ }}
  labels: {{- include "millrace.labels" (list $ "gateway") | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - { hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }} }
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          {{- range ternary (list "/webhook/" "/webhook-waiting/" "/form/" "/form-waiting/" "/rest/oauth2-credential/") (list "/") .webhooksOnly }}
          - path: {{ . }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "millrace.name" $ }}
                port: { name: http }
          {{- end }}
{{- end }}
{{- end }}
