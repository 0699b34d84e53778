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

volumes:
  mongo:
