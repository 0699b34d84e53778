# Copy this, and put in your own names.
image: { repository: registry.example.com/millrace }
existingSecret: millrace
mongodb: { enabled: false }
nats: { enabled: false }

settings:
  MILLRACE_NATS_REPLICAS: 3
  # The addresses of the ingress controller's pods.
  MILLRACE_TRUSTED_PROXIES: 10.244.0.0/24

ingress: { enabled: true, host: hooks.example.com, tlsSecret: hooks-tls }

networkPolicy:
  metricsFrom:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }

serviceMonitor: { enabled: true }
rules: { enabled: true }
dashboards: { enabled: true }
