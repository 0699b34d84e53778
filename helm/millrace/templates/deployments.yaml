{{- $image := printf "%s:%v" .Values.image.repository (default .Chart.AppVersion .Values.image.tag) | quote }}
{{- $mounts := prepend .Values.volumeMounts (dict "name" "tmp" "mountPath" "/tmp") | toJson }}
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
  {{- if not (or $own.autoscaling.enabled (and (eq $role "worker") $.Values.keda.enabled)) }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations: {{ toJson $.Values.podAnnotations }}
    spec:
      {{- with $.Values.serviceAccountName }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      automountServiceAccountToken: false
      # A Service named millrace would set MILLRACE_PORT and others.
      enableServiceLinks: false
      # The pause before a stop, and 25 s to commit what is in hand.
      terminationGracePeriodSeconds: 35
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      nodeSelector: {{ toJson $own.nodeSelector }}
      tolerations: {{ toJson $own.tolerations }}
      affinity: {{ toJson $own.affinity }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - maxSkew: 1
          topologyKey: {{ . }}
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $labels | nindent 14 }}
        {{- end }}
      {{- with $.Values.nodePackages }}
      initContainers:
        - name: node-packages
          image: {{ $image }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: {{ concat (list "node" "install") . | toJson }}
          env:
            {{- include "millrace.env" $ | trim | nindent 12 }}
            - { name: npm_config_cache, value: /tmp/npm }
          resources: {{ toJson $own.resources }}
          securityContext: {{- include "millrace.restricted" $ | nindent 12 }}
          volumeMounts: {{ $mounts }}
      {{- end }}
      containers:
        - name: {{ $role }}
          image: {{ $image }}
          args: [{{ $role }}]
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          env: {{- include "millrace.env" $ | trim | nindent 12 }}
          envFrom:
            {{- if or $.Values.mongodb.enabled $.Values.nats.enabled }}
            - configMapRef: { name: {{ include "millrace.name" $ }}-trial }
            {{- end }}
            - secretRef: { name: {{ include "millrace.secret" $ | quote }} }
          ports:
            - { name: http, containerPort: 5678 }
            - { name: metrics, containerPort: 9464 }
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
          securityContext: {{- include "millrace.restricted" $ | nindent 12 }}
          volumeMounts: {{ $mounts }}
      volumes: {{ prepend $.Values.volumes (dict "name" "tmp" "emptyDir" dict) | toJson }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "millrace.name" $ }}-{{ $role }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- $labels | nindent 6 }}
{{- end }}
