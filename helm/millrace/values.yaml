image:
  # Where you pushed the image built from deploy/Dockerfile.
  repository: ''
  # Default: the chart's appVersion.
  tag: ''
  pullSecrets: []

# A Secret with MILLRACE_API_KEY, MILLRACE_ENCRYPTION_KEY, MILLRACE_MONGO_URL and MILLRACE_NATS_URL.
existingSecret: ''

# Any other setting, for all services. For example: MILLRACE_PUBLIC_URL: https://hooks.example.com
settings: {}

gateway:
  replicas: 2
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1Gi }

orchestrator:
  replicas: 2
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1Gi }

worker:
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 512Mi }
    limits: { memory: 2Gi }

service:
  type: ClusterIP
  port: 5678
