import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { freePort } from '@millrace/servers';
import { startMongo, startNats } from '@millrace/servers/testing';
import { Client, eventually } from '../harness/client.ts';
import { startMillrace } from '../harness/instance.ts';
import { fail, set, waitForRequest } from '../harness/workflows.ts';
import { CHART, PROMETHEUS, PROMTOOL, scratchFolder, serve, use } from './tools.ts';

const ROLES = ['gateway', 'orchestrator', 'orchestrator', 'worker', 'worker'];
const [SUCCESSES, FAILURES, QUEUED, WAITING] = [42, 12, 3, 2];
/** Two orchestrators, four workflows, four statuses. */
const SERIES = 32;
const EDITOR = '${millrace:raw}';
const FOLDER = join(CHART, 'files/dashboards');

const held = new AsyncDisposableStack();
let services, client, prometheus, panels, good;

const fill = (text) =>
  text
    .replace(/\$job/g, 'millrace')
    .replace(/\$workflow|\$\{(workflow|__field.labels.workflow)\}/g, good.id)
    .replace(/\$__(rate_interval|range)/g, '5m')
    .replace('${__field.labels.status}', 'success');

async function query(text) {
  const answer = await (await fetch(`${prometheus}/api/v1/query?query=${encodeURIComponent(fill(text))}`)).json();
  if (answer.error) throw new Error(`${text}: ${answer.error}`);
  return answer.data.result.map(({ value }) => Number(value[1]));
}

const reaches = (text, value) => eventually(async () => (await query(text))[0] === value);
const send = (workflow, length) => Promise.all(Array.from({ length }, () => workflow.send()));

async function startPrometheus() {
  const folder = await scratchFolder(held);
  const targets = services.map(({ settings }, at) => ({
    targets: [`127.0.0.1:${settings.METRICS_PORT}`],
    labels: { service: ROLES[at] },
  }));
  const config = {
    global: { scrape_interval: '2s', evaluation_interval: '2s' },
    rule_files: [join(CHART, 'files/alerts.yaml')],
    scrape_configs: [{ job_name: 'millrace', static_configs: targets }],
  };
  await writeFile(join(folder, 'prometheus.yml'), JSON.stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  prometheus = `http://${address}`;
  const args = ['--config.file=prometheus.yml', '--storage.tsdb.path=data', `--web.listen-address=${address}`];
  await serve(held, folder, PROMETHEUS, args, async () => (await fetch(`${prometheus}/-/ready`)).ok);
}

beforeAll(async () => {
  const dashboards = await Promise.all(
    (await readdir(FOLDER)).map(async (file) => JSON.parse(await readFile(join(FOLDER, file), 'utf8'))),
  );
  panels = dashboards.flatMap((dashboard) =>
    dashboard.panels.map((panel) => ({ ...panel, name: `${dashboard.uid}/${panel.title}` })),
  );

  const mongo = held.adopt(await startMongo(), (server) => server.stop());
  const nats = held.adopt(await startNats(), (server) => server.stop());
  const settings = { MONGO_URL: mongo.url, NATS_URL: nats.url, ENCRYPTION_KEY: 'the-same-key' };
  services = await Promise.all(ROLES.map(async (role) => held.use(await startMillrace([role], settings))));
  await startPrometheus();

  client = new Client(services[0].url);
  good = await client.publish([set('Set', 'done')], { responseMode: 'lastNode' });
  const bad = await client.publish([fail()], { responseMode: 'lastNode' });
  await send(await client.publish([], { settings: { paused: true } }), QUEUED);
  await send(await client.publish([waitForRequest()]), WAITING);
  await eventually(async () => (await query('millrace_executions_total')).length === SERIES);
  // A rate needs a series to grow between scrapes, so one of two orchestrators must get two rounds. NATS is wiped once.
  for (const round of [1, 2, 3]) {
    if (round === 2) await nats.wipe();
    await Promise.all([send(good, SUCCESSES / 3), send(bad, FAILURES / 3)]);
    await reaches('sum(millrace_executions_total)', ((SUCCESSES + FAILURES) / 3) * round);
  }
  await eventually(async () => (await query('count_over_time(millrace_executions_total[5m]) < 2')).length === 0);
});
afterAll(() => held.disposeAsync());

test('promtool accepts the metrics of every service', async () => {
  for (const service of services)
    expect((await use(PROMTOOL, ['check', 'metrics'], { input: await service.metrics() })).stderr).toBe('');
});

test('every query of every dashboard returns a number', async () => {
  const empty = [];
  for (const { name, targets } of panels) {
    for (const { expr } of targets) if (!(await query(expr)).some(Number.isFinite)) empty.push(`${name}: ${expr}`);
  }
  expect(empty).toEqual([]);
});

test('every metric that a dashboard or an alert names is served', async () => {
  const texts = [JSON.stringify(panels), await readFile(join(CHART, 'files/alerts.yaml'), 'utf8')];
  const served = (await Promise.all(services.map((service) => service.metrics()))).join('');
  const names = texts.join('').match(/millrace_\w+/g);
  expect(names.filter((name) => !served.includes(`# TYPE ${name.replace(/_bucket$/, '')} `))).toEqual([]);
});

test("figures agree with the API's counts, although two orchestrators give them", async () => {
  const figure = (title) => panels.find(({ name }) => name === `millrace-overview/${title}`).targets[0].expr;
  for (const [status, expr, count] of [
    ['new', figure('Backlog'), QUEUED],
    ['waiting', figure('Waiting'), WAITING],
    ['running', figure('Running'), 0],
    ['success,error', figure('Ended'), SUCCESSES + FAILURES],
    ['error', figure('Failed'), FAILURES],
    ['success', 'sum(millrace_executions_total{status="success"})', SUCCESSES],
    ['error', 'sum(millrace_executions_total{status="error"})', FAILURES],
  ]) {
    // Prometheus extends an increase to the edges of its range, so that is an estimate.
    const margin = expr.includes('increase') ? count / 4 : 0;
    await eventually(async () => Math.abs((await query(expr))[0] - count) <= margin);
    expect((await client.api('GET', `/executions/count?status=${status}`)).body).toEqual({ count });
  }
});

test("every link to executions opens the editor's list, with filters that the API takes", async () => {
  const urls = panels.flatMap(({ fieldConfig }) => fieldConfig.defaults.links.map(({ url }) => url));
  const paths = urls.filter((url) => url.startsWith(EDITOR)).map((url) => fill(url.slice(EDITOR.length)));
  expect(paths).not.toEqual([]);
  for (const path of paths) {
    const page = await fetch(services[0].url + path, { headers: { accept: 'text/html' } });
    const list = await client.api('GET', path.replace('workflow=', 'workflowId='));
    expect([path, page.status, list.status]).toEqual([path, 200, 200]);
  }
});

test('a killed worker leaves the count of workers', async () => {
  const { expr } = panels.find(({ name }) => name === 'millrace-health/Workers').targets[0];
  await reaches(expr, 2);
  await services.at(-1).child.kill();
  expect(await reaches(expr, 1)).toBe(true);
});
