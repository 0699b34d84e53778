{{- range $server, $port := dict "mongodb" 27017 "nats" 4222 }}
{{- $own := get $.Values $server }}
{{- if $own.enabled }}
{{- $name := printf "%s-%s" (include "millrace.name" $) $server }}
{{- $labels := include "millrace.labels" (list $ $server) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: client, port: {{ $port }}, targetPort: client }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  serviceName: {{ $name }}
  replicas: 1
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $server }}
          image: {{ quote $own.image }}
          {{- if eq $server "mongodb" }}
          args: [--replSet=millrace, --bind_ip_all, --quiet, --oplogSize=1024]
          env:
            - { name: HOME, value: /tmp }
          # Makes it a replica set of one. Clients connect directly, so the member's name need not resolve for them.
          startupProbe:
            exec:
              command:
                - mongosh
                - --quiet
                - --eval
                - |
                  if (!db.hello().setName) rs.initiate({ _id: 'millrace', members: [{ _id: 0, host: 'localhost:27017' }] });
                  quit(db.hello().isWritablePrimary ? 0 : 1);
            periodSeconds: 5
            timeoutSeconds: 20
            failureThreshold: 60
          {{- else }}
          args: [--jetstream, --store_dir=/data/db]
          {{- end }}
          readinessProbe:
            tcpSocket: { port: client }
          ports:
            - { name: client, containerPort: {{ $port }} }
          resources: {{ toJson $own.resources }}
          securityContext: {{- include "millrace.restricted" $ | nindent 12 }}
          volumeMounts:
            - { name: data, mountPath: /data/db }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $own.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ $own.storage }} }
{{- end }}
{{- end }}
