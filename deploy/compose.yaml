name: millrace

x-service: &service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    MILLRACE_API_KEY: ${MILLRACE_API_KEY:?Set it in deploy/.env}
    MILLRACE_ENCRYPTION_KEY: ${MILLRACE_ENCRYPTION_KEY:?Set it in deploy/.env}
    MILLRACE_PUBLIC_URL: ${MILLRACE_PUBLIC_URL:-http://127.0.0.1:5678}
    MILLRACE_EGRESS_ALLOW: ${MILLRACE_EGRESS_ALLOW:-}
    MILLRACE_MONGO_URL: mongodb://mongo:27017/?replicaSet=millrace
    MILLRACE_NATS_URL: nats://nats:4222
    MILLRACE_METRICS_PORT: '9464'
    OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
    OTEL_TRACES_SAMPLER: parentbased_traceidratio
    OTEL_TRACES_SAMPLER_ARG: ${OTEL_TRACES_SAMPLER_ARG:-1}
  depends_on:
    mongo: { condition: service_healthy }
    nats: { condition: service_started }
  restart: unless-stopped
  stop_grace_period: 30s
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  gateway:
    <<: *service
    command: [gateway]
    ports: ['127.0.0.1:5678:5678']

  orchestrator:
    <<: *service
    command: [orchestrator]

  worker:
    <<: *service
    command: [worker]
    deploy: { replicas: 2 }

  # It has no volume: what NATS holds is rebuilt from MongoDB.
  nats:
    image: nats:2.10
    command: [--jetstream]
    restart: unless-stopped

  # A replica set of one, since only there does a majority read leave out what is not yet on the disk.
  mongo:
    image: mongo:8.0
    command: [--replSet=millrace, --bind_ip_all, --quiet]
    volumes: ['mongo:/data/db']
    restart: unless-stopped
    healthcheck:
      interval: 10s
      start_period: 60s
      test:
        - CMD
        - mongosh
        - --quiet
        - --eval
        - |
          if (!db.hello().setName) rs.initiate({ _id: 'millrace', members: [{ _id: 0, host: 'mongo:27017' }] });
          quit(db.hello().isWritablePrimary ? 0 : 1);

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/millrace/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    ports: ['127.0.0.1:9090:9090']
    restart: unless-stopped

  # It keeps traces in memory.
  jaeger:
    image: jaegertracing/jaeger:2.10.0
    ports: ['127.0.0.1:16686:16686']
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Set it in deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/millrace/dashboards/overview.json
    volumes:
      - ./grafana/sources.yaml:/etc/grafana/provisioning/datasources/millrace.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/millrace.yaml:ro
      - ../helm/millrace/files/dashboards:/etc/millrace/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ['127.0.0.1:3000:3000']
    restart: unless-stopped

volumes:
  mongo:
  prometheus:
  grafana:
