# Copy this, and put in your own names.
image: { repository: registry.example.com/millrace }
existingSecret: millrace
mongodb: { enabled: false }
nats: { enabled: false }

settings:
  MILLRACE_NATS_REPLICAS: 3
  # The addresses of the ingress controller's pods.
  MILLRACE_TRUSTED_PROXIES: 10.244.0.0/24

ingress:
  enabled: true
  host: hooks.example.com
  tlsSecret: hooks-tls
  # For ingress-nginx, whose own limits are 1 MB and 60 s. Give another controller the same.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: '0'
    nginx.ingress.kubernetes.io/proxy-request-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '330'

networkPolicy:
  # Only the proxies that you trust may reach the gateway, or any pod could forge a sender's address.
  gatewayFrom:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: ingress-nginx } }
  metricsFrom:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }

serviceMonitor: { enabled: true }
rules: { enabled: true }
dashboards: { enabled: true }
