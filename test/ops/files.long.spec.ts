import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { ROOT } from '../harness/instance.ts';
import { CHART, COMPOSE, PROMTOOL, use } from './tools.ts';

const RULE_TESTS = join(import.meta.dirname, 'alerts.test.yaml');

test('the alert rules pass their unit tests', async () => {
  expect((await use(PROMTOOL, ['test', 'rules', RULE_TESTS])).stdout).toContain('SUCCESS');
});

test('every alert has a unit test and a runbook', async () => {
  const [rules, tests, runbooks] = await Promise.all(
    [join(CHART, 'files/alerts.yaml'), RULE_TESTS, join(ROOT, 'docs/runbooks.md')].map((file) =>
      readFile(file, 'utf8'),
    ),
  );
  for (const { alert, annotations } of parse(rules).groups[0].rules) {
    expect(tests).toContain(`alertname="${alert}"`);
    expect(runbooks).toContain(`\n## ${alert}\n`);
    expect(annotations.runbook).toBe(`docs/runbooks.md#${alert.toLowerCase()}`);
  }
});

test('Compose accepts its file, whose mounts exist and whose ports are on loopback', async () => {
  const env = { MILLRACE_API_KEY: 'a', MILLRACE_ENCRYPTION_KEY: 'b', GRAFANA_PASSWORD: 'c' };
  const { stdout } = await use(COMPOSE, ['--file', join(ROOT, 'deploy/compose.yaml'), 'config'], { env });
  const services = Object.values(parse(stdout).services);
  const mounts = services.flatMap(({ volumes = [] }) => volumes).filter(({ type }) => type === 'bind');
  expect(new Set(mounts.map(({ source }) => existsSync(source)))).toEqual(new Set([true]));
  expect(new Set(services.flatMap(({ ports = [] }) => ports).map((port) => port.host_ip))).toEqual(
    new Set(['127.0.0.1']),
  );
});

test("promtool accepts Compose's Prometheus configuration", async () => {
  const { stdout } = await use(PROMTOOL, ['check', 'config', '--syntax-only', join(ROOT, 'deploy/prometheus.yaml')]);
  expect(stdout).toContain('SUCCESS');
});
