import { mkdir, writeFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { startMongo, startNats } from '@millrace/servers/testing';
import { Client, eventually } from '../harness/client.ts';
import { EMBEDDED, Instance, startMillrace } from '../harness/instance.ts';

test('the doctor passes real servers, warns of a single member, and names one that is away', async () => {
  const [mongo, nats] = await Promise.all([startMongo(), startNats()]);
  await using stack = new AsyncDisposableStack();
  for (const server of [mongo, nats]) stack.defer(() => server.stop());
  const instance = stack.use(await Instance.prepare({ MONGO_URL: mongo.url, NATS_URL: nats.url }));
  expect(await instance.run(['doctor'])).toContain('0');
  expect(instance.stdout).toMatch(
    /^ok +MongoDB is 8[^]*^warning Its replica set has 1 member[^]*^ok +JetStream is on/m,
  );
  await nats.kill();
  expect(await instance.run(['doctor'])).toContain('1');
  expect(instance.stdout).toMatch(/^problem NATS does not answer. Check MILLRACE_NATS_URL/m);
});

test('a secret is read from a file, and a file that is missing is named', async () => {
  await using instance = await Instance.prepare({ API_KEY: '' });
  instance.settings.API_KEY_FILE = instance.file('secret');
  await instance.run(EMBEDDED);
  expect(instance.stderr).toContain('MILLRACE_API_KEY_FILE: cannot read');
  await mkdir(instance.file(), { recursive: true });
  await writeFile(instance.file('secret'), 'from-a-file\n');
  await instance.start(EMBEDDED);
  expect((await new Client(instance.url, { 'x-n8n-api-key': 'from-a-file' }).api('GET', '/tags')).status).toBe(200);
});

test.each([
  ['', [403, 403]],
  ['127.0.0.0/8', [200, 403]],
])('with the trusted proxies "%s", forwarded addresses get %j', async (TRUSTED_PROXIES, statuses) => {
  await using instance = await startMillrace(EMBEDDED, { TRUSTED_PROXIES });
  const workflow = await new Client(instance.url).publish([], { webhook: { options: { ipWhitelist: '192.0.2.7' } } });
  const answers = ['192.0.2.7', '192.0.2.7, 198.51.100.1'].map((chain) =>
    workflow.send({}, { 'x-forwarded-for': chain }),
  );
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual(statuses);
});

test('start-up and the doctor name a NATS that another database uses, and a wrong key', async () => {
  const [mongo, nats] = await Promise.all([startMongo(), startNats()]);
  await using stack = new AsyncDisposableStack();
  for (const server of [mongo, nats]) stack.defer(() => server.stop());
  const on = (pathname: string, ENCRYPTION_KEY = 'right') => ({
    MONGO_URL: Object.assign(new URL(mongo.url), { pathname }).href,
    NATS_URL: nats.url,
    ENCRYPTION_KEY,
  });
  const first = stack.use(await startMillrace(['orchestrator'], on('first')));
  const second = stack.use(await Instance.prepare(on('second')));
  await second.run(['worker']);
  expect(second.stderr).toContain('MILLRACE_NATS_URL leads to a NATS account that is used with another database');
  Object.assign(second.settings, on('second', 'wrong'));
  await second.run(['doctor']);
  expect(second.stdout).toMatch(/^problem MILLRACE_ENCRYPTION_KEY is not[^]*^problem The stream belongs to another/m);

  await nats.kill();
  await eventually(async () => (await fetch(`${first.url}/healthz/readiness`)).status === 503);
  expect(await first.metrics()).toMatch(/^millrace_connected{to="database"} 1\nmillrace_connected{to="queue"} 0$/m);
});
