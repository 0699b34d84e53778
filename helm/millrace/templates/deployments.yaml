{{- $repository := required "Set image.repository to where you pushed the image" .Values.image.repository }}
{{- $secret := required "Set existingSecret to a Secret that holds the keys and the servers' URLs" .Values.existingSecret }}
{{- $settings := dict "MILLRACE_HOST" "0.0.0.0" "MILLRACE_PORT" "5678" "MILLRACE_METRICS_PORT" "9464" }}
{{- $secrets := list "MILLRACE_API_KEY" "MILLRACE_ENCRYPTION_KEY" "MILLRACE_MONGO_URL" "MILLRACE_NATS_URL" }}
{{- range $name, $value := .Values.settings }}
{{- if hasKey $settings $name }}{{ fail (printf "settings.%s is fixed by the chart" $name) }}{{ end }}
{{- if has $name $secrets }}{{ fail (printf "settings.%s belongs in the Secret" $name) }}{{ end }}
{{- /* toString would write a large number with an exponent. */}}
{{- $_ := set $settings $name (ternary $value (toJson $value) (kindIs "string" $value)) }}
{{- end }}
{{- range $role := list "gateway" "orchestrator" "worker" }}
{{- $labels := include "millrace.labels" (list $ $role) }}
{{- $own := get $.Values $role }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "millrace.name" $ }}-{{ $role }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ $own.replicas }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: {{ quote $settings.MILLRACE_METRICS_PORT }}
    spec:
      automountServiceAccountToken: false
      # A Service named millrace would set MILLRACE_PORT and others.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $labels | nindent 14 }}
      containers:
        - name: {{ $role }}
          image: {{ printf "%s:%v" $repository (default $.Chart.AppVersion $.Values.image.tag) | quote }}
          args: [{{ $role }}]
          env:
            {{- range $name, $value := $settings }}
            - { name: {{ quote $name }}, value: {{ quote $value }} }
            {{- end }}
            {{- range $secrets }}
            - name: {{ . }}
              valueFrom:
                secretKeyRef: { name: {{ quote $secret }}, key: {{ . }} }
            {{- end }}
          ports:
            - { name: http, containerPort: {{ $settings.MILLRACE_PORT }} }
            - { name: metrics, containerPort: {{ $settings.MILLRACE_METRICS_PORT }} }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /healthz/readiness, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if eq $role "gateway" }}
          # Requests still arrive for a moment after a pod has left its Service.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          {{- end }}
          resources: {{ toJson $own.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
{{- end }}
