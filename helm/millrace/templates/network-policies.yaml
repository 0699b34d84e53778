{{- $name := include "millrace.name" . }}
{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-services
  labels: {{- include "millrace.release" $ | nindent 4 }}
spec:
  podSelector: {{- include "millrace.services" $ | nindent 4 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - { ports: [{ port: metrics }], from: {{ toJson .metricsFrom }} }
  {{- with .egress }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - to:
        - podSelector:
            matchLabels: {{- include "millrace.release" $ | nindent 14 }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-gateway
  labels: {{- include "millrace.release" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "millrace.labels" (list $ "gateway") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - { ports: [{ port: http }], from: {{ toJson .gatewayFrom }} }
{{- range $server := list "mongodb" "nats" }}
{{- if (get $.Values $server).enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-{{ $server }}
  labels: {{- include "millrace.release" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "millrace.labels" (list $ $server) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: client }]
      from:
        - podSelector: {{- include "millrace.services" $ | nindent 12 }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
