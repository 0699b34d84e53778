import { readFileSync, statSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { CREATED, endedExecutions, expectExampleToRun, send } from '../examples/clinic-events.ts';
import { EMBEDDED, startMillrace } from '../harness/instance.ts';
import { Api } from '../lib/api.mjs';

test('it serves health and metrics, and ends well on SIGTERM', async () => {
  await using millrace = await startMillrace(EMBEDDED);
  for (const path of ['/healthz', '/healthz/readiness']) expect((await fetch(millrace.url + path)).status).toBe(200);
  await expectExampleToRun(millrace);
  expect(await millrace.metrics()).toMatch(/^millrace_webhook_answers_total{code="200"} 1$/m);
  expect(await millrace.stop()).toBe('exit code 0');
  expect(millrace.stderr.replace(/^{"level":"info".*\n/gm, '')).toBe('');
});

test('a generated API key is private, is never printed, and lasts', async () => {
  await using millrace = await startMillrace(EMBEDDED, { API_KEY: '' });
  const key = readFileSync(millrace.file('api-key'), 'utf8').trim();
  for (const file of ['api-key', 'encryption-key']) expect(statSync(millrace.file(file)).mode & 0o077).toBe(0);
  expect(millrace.stdout + millrace.stderr).not.toContain(key);
  await millrace.stop();
  await millrace.start(EMBEDDED);
  expect((await new Api(millrace.url, key).call('GET', '/workflows')).data).toHaveLength(4);
  await expect(new Api(millrace.url, '').call('GET', '/workflows')).rejects.toThrow(': 401 ');
});

test('every acknowledged event runs, although the process is killed', async () => {
  await using millrace = await startMillrace(EMBEDDED);
  const responses = await Promise.all(Array.from({ length: 200 }, () => send(millrace, CREATED)));
  await millrace.child.kill();
  expect(responses.map(({ status }) => status)).toEqual(Array(200).fill(200));
  await millrace.start(EMBEDDED);
  expect((await endedExecutions(millrace)).map(({ status }) => status)).toEqual(Array(200).fill('success'));
});
