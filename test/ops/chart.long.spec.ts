import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startMongo, startNats } from '@millrace/servers/testing';
import { expectExampleToRun } from '../examples/clinic-events.ts';
import { ROOT, startMillrace } from '../harness/instance.ts';
import { startKubernetes } from './kubernetes.ts';
import { CHART, PROMTOOL, scratchFolder, use } from './tools.ts';

const held = new AsyncDisposableStack();
let kubernetes;

beforeAll(async () => {
  kubernetes = await startKubernetes(held);
});
afterAll(() => held.disposeAsync());

const sets = (...values) => values.flatMap((value) => ['--set', value]);
const list = async (namespace, group, plural) =>
  (await kubernetes.api(`/apis/${group}/namespaces/${namespace}/${plural}`)).items;
const keysOf = async (namespace) =>
  (await kubernetes.api(`/api/v1/namespaces/${namespace}/secrets/millrace-keys`)).data;
const replicasOf = async (namespace) =>
  (await list(namespace, 'apps/v1', 'deployments')).map(({ spec }) => spec.replicas);

async function withoutWarnings(namespace, ...args) {
  expect((await kubernetes.helm(namespace, ...args)).stderr).toBe('');
}

async function install(namespace, ...args) {
  await kubernetes.restrictedNamespace(namespace);
  await withoutWarnings(namespace, 'install', 'millrace', CHART, ...args);
}

test('a trial installs, upgrades, rolls back and installs again, with the same keys throughout', async () => {
  await install('trial');
  const keys = await keysOf('trial');
  expect(new Set(Object.values(keys)).size).toBe(2);
  expect(await list('trial', 'apps/v1', 'statefulsets')).toHaveLength(2);

  await withoutWarnings('trial', 'upgrade', 'millrace', CHART, ...sets('worker.replicas=5', 'image.tag=next'));
  expect([await replicasOf('trial'), await keysOf('trial')]).toEqual([[2, 2, 5], keys]);
  await withoutWarnings('trial', 'rollback', 'millrace', '1');
  expect([await replicasOf('trial'), await keysOf('trial')]).toEqual([[2, 2, 2], keys]);
  await kubernetes.helm('trial', 'uninstall', 'millrace');
  await withoutWarnings('trial', 'install', 'millrace', CHART);
  expect(await keysOf('trial')).toEqual(keys);
});

test('the namespace does warn of a pod that is not restricted', async () => {
  await kubernetes.restrictedNamespace('weak');
  const hostPath = sets('volumes[0].name=host', 'volumes[0].hostPath.path=/srv');
  expect((await kubernetes.helm('weak', 'install', 'millrace', CHART, ...hostPath)).stderr).toContain(
    'would violate PodSecurity',
  );
});

test('production values bring no servers, expose only webhooks and forms, and have rules of their own', async () => {
  await kubernetes.define('monitoring.coreos.com', 'v1', 'ServiceMonitor');
  await kubernetes.define('monitoring.coreos.com', 'v1', 'PrometheusRule');
  await kubernetes.define('keda.sh', 'v1alpha1', 'ScaledObject');
  const options = sets(
    'gateway.autoscaling.enabled=true',
    'keda.enabled=true',
    'keda.prometheusUrl=http://prometheus:9090',
    'networkPolicy.egress[0].ports[0].port=443',
    'dashboards.apiUrl=https://api.example.com',
  );
  await install('live', '--values', join(CHART, 'values-production.yaml'), ...options);

  expect(await list('live', 'apps/v1', 'statefulsets')).toEqual([]);
  expect(await list('live', 'autoscaling/v2', 'horizontalpodautoscalers')).toHaveLength(1);
  expect(await list('live', 'keda.sh/v1alpha1', 'scaledobjects')).toHaveLength(1);
  const [ingress] = await list('live', 'networking.k8s.io/v1', 'ingresses');
  expect(ingress.spec.rules[0].http.paths.map(({ path }) => path)).toEqual([
    '/webhook/',
    '/webhook-waiting/',
    '/form/',
    '/form-waiting/',
    '/rest/oauth2-credential/',
  ]);
  const [gateway] = await list('live', 'apps/v1', 'deployments');
  expect(gateway.spec.template.spec.containers[0].env).toContainEqual({
    name: 'MILLRACE_PUBLIC_URL',
    value: 'https://hooks.example.com',
  });

  const [{ spec: rules }] = await list('live', 'monitoring.coreos.com/v1', 'prometheusrules');
  for (const { expr } of rules.groups[0].rules) expect(expr).toContain('job="millrace/live/millrace"');
  const rulesFile = join(await scratchFolder(held), 'rules.yaml');
  await writeFile(rulesFile, JSON.stringify(rules));
  await use(PROMTOOL, ['check', 'rules', rulesFile]);
  const { data } = await kubernetes.api('/api/v1/namespaces/live/configmaps/millrace-dashboards');
  const addresses = Object.values<string>(data).map((text) => JSON.parse(text).templating.list.at(-1).query);
  expect(addresses).toEqual(Array(3).fill('https://api.example.com'));
});

test.each([
  ['worker.replica=3', /worker.*replica/],
  ['service.port=99999', /service.port/],
  ['settings.MILLRACE_WORKER_SLOT=8', /MILLRACE_WORKER_SLOT\b/],
  ['settings.MILLRACE_LOG_LEVEL=loud', /MILLRACE_LOG_LEVEL/],
  ['settings.MILLRACE_ENCRYPTION_KEY=in-the-open', /MILLRACE_ENCRYPTION_KEY/],
  ['env.MILLRACE_PORT=80', /env\.MILLRACE_PORT/],
  ['mongodb.enabled=false', /existingSecret/],
  ['ingress.enabled=true', /ingress\.host/],
  ['gateway.autoscaling.minReplicas=99', /gateway\.autoscaling\.minReplicas/],
])('%s fails by name', async (value, name) => {
  await expect(kubernetes.helm('default', 'install', 'millrace', CHART, ...sets(value))).rejects.toMatchObject({
    stderr: expect.stringMatching(name),
  });
});

test("a Secret's database is never passed over for the trial's", async () => {
  await kubernetes.api('/api/v1/namespaces/default/secrets', {
    metadata: { name: 'own' },
    stringData: { MILLRACE_MONGO_URL: 'mongodb://own' },
  });
  await expect(kubernetes.helm('default', 'install', 'millrace', CHART, ...sets('existingSecret=own'))).rejects.toThrow(
    'set mongodb.enabled to false',
  );
});

test('the services start with the rendered arguments and variables, pass their probes, and run the example', async () => {
  await install('run', ...sets('settings.MILLRACE_MAX_ITEMS=5000000', 'settings.MILLRACE_ONE_NODE_PER_STEP=true'));
  const keys = await keysOf('run');
  await using running = new AsyncDisposableStack();
  const mongo = running.adopt(await startMongo(), (server) => server.stop());
  const nats = running.adopt(await startNats(), (server) => server.stop());

  const services = [];
  for (const { spec } of await list('run', 'apps/v1', 'deployments')) {
    const { args, env, startupProbe, livenessProbe, readinessProbe } = spec.template.spec.containers[0];
    const rendered = env
      .filter(({ name }) => !/_(HOST|PORT)$/.test(name))
      .map(({ name, value, valueFrom }) => [
        name.replace('MILLRACE_', ''),
        value ?? atob(keys[valueFrom.secretKeyRef.key]),
      ]);
    const settings = { ...Object.fromEntries(rendered), MONGO_URL: mongo.url, NATS_URL: nats.url };
    const service = running.use(await startMillrace(args, settings));
    for (const { httpGet } of [startupProbe, livenessProbe, readinessProbe])
      expect((await fetch(service.url + httpGet.path)).status).toBe(200);
    services.push(service);
  }

  const [{ api }] = services;
  const ids = new Map();
  for (const name of ['task', 'members', 'appointments', 'router']) {
    const text = await readFile(join(ROOT, `examples/clinic/${name}.json`), 'utf8');
    const workflow = JSON.parse(text.replace(/clinic\w{10}/g, (id) => ids.get(id) ?? id));
    ids.set(workflow.id, (await api.call('POST', '/workflows', workflow)).id);
  }
  await api.call('POST', `/workflows/${ids.get('clinicRouter0001')}/publish`);
  await expectExampleToRun(services[0]);
});

test('every pod installs the node packages into a folder that its service reads', async () => {
  await install('nodes', ...sets('nodePackages={acme@1.2.0,desk@2.0.0}'));
  const pods = (await list('nodes', 'apps/v1', 'deployments')).map(({ spec }) => spec.template.spec);
  const sharing = {
    env: expect.arrayContaining([{ name: 'MILLRACE_NODES_DIR', value: '/tmp/node-packages' }]),
    volumeMounts: expect.arrayContaining([expect.objectContaining({ mountPath: '/tmp' })]),
  };
  const args = ['node', 'install', 'acme@1.2.0', 'desk@2.0.0'];
  expect(pods).toMatchObject(Array(3).fill({ initContainers: [{ args, ...sharing }], containers: [sharing] }));
});

test('a secret that comes from a file is given in no other way', async () => {
  await install('files', ...sets('env.MILLRACE_ENCRYPTION_KEY_FILE=/keys/encryption'));
  const [{ spec }] = await list('files', 'apps/v1', 'deployments');
  expect(spec.template.spec.containers[0].env.map(({ name }) => name)).not.toContain('MILLRACE_ENCRYPTION_KEY');
  expect(Object.keys(await keysOf('files'))).toEqual(['MILLRACE_API_KEY']);
});
