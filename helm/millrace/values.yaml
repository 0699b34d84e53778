# These defaults are a trial. values-production.yaml shows what to change.
image:
  # Where you pushed the image built from deploy/Dockerfile. The default suits one loaded into a local cluster.
  repository: millrace
  # Default: the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret with MILLRACE_API_KEY and MILLRACE_ENCRYPTION_KEY, and with MILLRACE_MONGO_URL and MILLRACE_NATS_URL for
# servers of your own. Its other keys become variables too. Default: the two keys are generated once.
existingSecret: ''

# Settings that are not secret, for all services. For example: MILLRACE_TIMEZONE: Europe/Berlin
settings: {}
# Other variables. For example: OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
env: {}
# Node packages that every pod installs as it starts. Pin each, as in my-nodes@1.2.0. `env` may set npm_config_registry.
nodePackages: []
# For all services: certificates, files that a MILLRACE_*_FILE in `env` names, or shared folders.
volumes: []
volumeMounts: []
podAnnotations: {}
# An account of yours, such as one that may use the S3 bucket. Millrace never calls Kubernetes.
serviceAccountName: ''

gateway:
  replicas: 2
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1Gi }
  # cpuPercent is of the request.
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 8, cpuPercent: 200 }
  nodeSelector: {}
  tolerations: []
  affinity: {}

orchestrator:
  replicas: 2
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1Gi }
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 4, cpuPercent: 200 }
  nodeSelector: {}
  tolerations: []
  affinity: {}

worker:
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 512Mi }
    limits: { memory: 2Gi }
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 16, cpuPercent: 120 }
  nodeSelector: {}
  tolerations: []
  affinity: {}

# Scales workers on the backlog, in place of worker.autoscaling. It needs serviceMonitor.
keda: { enabled: false, minReplicas: 2, maxReplicas: 16, prometheusUrl: '', backlogPerWorker: 500 }

service:
  type: ClusterIP
  port: 5678

ingress:
  enabled: false
  # Also gives MILLRACE_PUBLIC_URL its default.
  host: ''
  className: ''
  tlsSecret: ''
  # Exposes webhooks, forms and the OAuth2 callback, and leaves the API and the editor inside the cluster.
  webhooksOnly: true
  annotations: {}

networkPolicy:
  enabled: true
  # Peers that may call the gateway. Empty: all.
  gatewayFrom: []
  # Peers that may read metrics. Empty: all.
  metricsFrom: [{ namespaceSelector: {} }]
  # Egress rules. With any, the services reach only these, DNS and the trial's servers.
  egress: []

# These two need the Prometheus Operator. `labels` are what your Prometheus selects by.
serviceMonitor: { enabled: false, interval: 15s, labels: {} }
rules: { enabled: false, labels: {} }

# A ConfigMap for Grafana's sidecar.
dashboards:
  enabled: false
  # Where a browser reaches the editor, for links to executions.
  apiUrl: http://127.0.0.1:5678
  labels: { grafana_dashboard: '1' }

# The trial's servers: one pod each, without a password. Only the network policy keeps other pods out.
mongodb:
  enabled: true
  image: mongo:8.0
  storage: 8Gi
  storageClass: ''
  resources:
    requests: { cpu: 250m, memory: 512Mi }
    limits: { memory: 2Gi }

nats:
  enabled: true
  image: nats:2.10
  storage: 1Gi
  storageClass: ''
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 512Mi }
