import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, test } from '@jest/globals';
import { EMBEDDED, Instance, startMillrace } from '../harness/instance.ts';

async function expectOneLine(millrace, args, ...phrases) {
  expect(await millrace.run(args)).toBe('exit code 1');
  expect(millrace.stdout).toBe('');
  expect(millrace.stderr.trimEnd().split('\n')).toHaveLength(1);
  for (const phrase of phrases) expect(millrace.stderr).toContain(phrase);
}

test.each([
  ['start', 'PORT'],
  ['start', 'METRICS_PORT'],
  ['cluster', 'PORT'],
  ['cluster', 'METRICS_PORT'],
])('%s names a %s that is in use', async (command, setting) => {
  await using millrace = await Instance.prepare();
  const port = millrace.settings[setting];
  await using holder = createServer().listen(port, '127.0.0.1');
  await once(holder, 'listening');
  await expectOneLine(millrace, [command], `Port ${port} `, `MILLRACE_${setting}`);
});

test.each([
  ['start', 'PORT', '70000'],
  ['start', 'TIMEZONE', 'Mars/Olympus'],
  ['start', 'EGRESS_ALLOW', '127.0.0.1/99'],
  ['cluster', 'MAX_BODY_MB', 'plenty'],
  ['cluster', 'EGRESS_ALLOW', '127.0.0.1/99'],
  ['worker', 'NATS_URL', 'no-scheme'],
])('%s names a bad %s', async (command, setting, value) => {
  await using millrace = await Instance.prepare({ [setting]: value });
  await expectOneLine(millrace, [command], `MILLRACE_${setting}`);
});

test.each(['gateway', 'orchestrator', 'worker'])('a single %s invents no key and no server', async (role) => {
  await using millrace = await Instance.prepare();
  await expectOneLine(millrace, [role], 'MILLRACE_ENCRYPTION_KEY', 'MILLRACE_NATS_URL', 'MILLRACE_MONGO_URL');
  expect(existsSync(millrace.file())).toBe(false);
});

test('a count of workers that is no whole number is refused', async () => {
  await using millrace = await Instance.prepare();
  expect(await millrace.run(['cluster', '--workers', '1.5'])).toBe('exit code 2');
  expect(millrace.stderr).toContain('--workers');
});

test('a data folder that is a file is refused', async () => {
  await using millrace = await Instance.prepare();
  writeFileSync(millrace.file(), '');
  await expectOneLine(millrace, EMBEDDED, 'MILLRACE_DATA_DIR');
});

test('a data folder serves one instance at a time', async () => {
  await using first = await startMillrace(EMBEDDED);
  await using second = await Instance.prepare({ DATA_DIR: first.file() });
  await expectOneLine(second, EMBEDDED, 'Another Millrace', first.file());
});
