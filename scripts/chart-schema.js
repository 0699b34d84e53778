// The schema of the chart's values. Its `settings` are the product's own, so Helm refuses a misspelt one by name.
import { z } from 'zod';
import { settings, variableOf } from '@millrace/config';

const FIXED_BY_THE_CHART = ['host', 'port', 'metricsPort', 'dataDir'];
const SECRET = ['apiKey', 'encryptionKey', 'otherEncryptionKeys', 'mongoUrl', 'natsUrl', 'natsKey', 'natsCreds'];

const { strictObject: only, boolean, string } = z;
const count = z.int().min(1);
const texts = z.record(string(), string());
/** Kubernetes checks what is inside. */
const object = z.looseObject({});
const objects = z.array(object);

const ownSettings = Object.entries(settings.shape)
  .filter(([name]) => !FIXED_BY_THE_CHART.includes(name) && !SECRET.includes(name))
  .map(([name, schema]) => [
    variableOf(name),
    (schema.safeParse(undefined).data === false ? boolean() : schema).optional(),
  ]);

const scaling = { enabled: boolean(), minReplicas: count, maxReplicas: count };
const service = only({
  replicas: z.int().min(0),
  resources: object,
  autoscaling: only({ ...scaling, cpuPercent: count }),
  nodeSelector: texts,
  tolerations: objects,
  affinity: object,
});
const trialServer = only({
  enabled: boolean(),
  image: string().min(1),
  storage: string().regex(/^\d+(\.\d+)?[MGT]i?$/),
  storageClass: string(),
  resources: object,
});

const values = only({
  global: object.optional(),
  image: only({
    repository: string().min(1),
    tag: string(),
    pullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']),
    pullSecrets: z.array(only({ name: string() })),
  }),
  existingSecret: string(),
  settings: only(Object.fromEntries(ownSettings)),
  env: z.record(string().regex(/^[A-Za-z_]\w*$/), z.union([string(), z.number(), boolean()])),
  nodePackages: z.array(string().min(1)),
  volumes: objects,
  volumeMounts: objects,
  podAnnotations: texts,
  serviceAccountName: string(),
  gateway: service,
  orchestrator: service,
  worker: service,
  keda: only({ ...scaling, prometheusUrl: string(), backlogPerWorker: count }),
  service: only({ type: z.enum(['ClusterIP', 'NodePort', 'LoadBalancer']), port: count.max(65535) }),
  ingress: only({
    enabled: boolean(),
    host: string().regex(/^[a-z0-9.-]*$/),
    className: string(),
    tlsSecret: string(),
    webhooksOnly: boolean(),
    annotations: texts,
  }),
  networkPolicy: only({ enabled: boolean(), gatewayFrom: objects, metricsFrom: objects, egress: objects }),
  serviceMonitor: only({ enabled: boolean(), interval: string().regex(/^\d+[sm]$/), labels: texts }),
  rules: only({ enabled: boolean(), labels: texts }),
  dashboards: only({ enabled: boolean(), apiUrl: string().regex(/^https?:\/\/[^\s"\\]+$/), labels: texts }),
  mongodb: trialServer,
  nats: trialServer,
});

export const chartSchema = z.toJSONSchema(values, { target: 'draft-7', io: 'input' });
