import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Client, eventually } from '../harness/client.ts';
import { CLUSTER, EMBEDDED, Instance, startMillrace } from '../harness/instance.ts';
import { call, called, fail, set, subWorkflow, waitForRequest } from '../harness/workflows.ts';

const EVENT = { collection: 'appointments', _event: 'created', id: 'a1', member: { email: 'ada@example.com' } };

const spans = [];
const callers: (string | undefined)[] = [];
const collector = createServer(async (request, response) => {
  if (request.url === '/call') callers.push(request.headers.traceparent);
  else {
    for (const { resource, scopeSpans } of (await json(request)).resourceSpans) {
      const service = resource.attributes.find(({ key }) => key === 'service.name').value.stringValue;
      spans.push(...scopeSpans.flatMap((scope) => scope.spans.map((span) => ({ ...span, service }))));
    }
  }
  response.setHeader('content-type', 'application/json').end('{}');
});
const withOtel = (variables: object) => ({ environment: { ...process.env, ...variables } });

let cluster: Instance;
let client: Client;
let url: string;
beforeAll(async () => {
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${collector.address().port}`;
  const variables = {
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '50',
  };
  cluster = await startMillrace(CLUSTER, {}, withOtel(variables));
  client = new Client(cluster.url);
});
afterAll(async () => {
  await cluster[Symbol.asyncDispose]();
  collector.close();
});

const SENDER = 'b'.repeat(16);
const fromSender = (traceId: string) => ({ traceparent: `00-${traceId}-${SENDER}-01` });

/** The spans from the sender's down to the one of that name, once all of them have come. */
function ancestry(traceId: string, name: string) {
  return eventually(() => {
    const own = spans.filter((span) => span.traceId === traceId);
    const line = [own.find((span) => span.name === name)];
    while (line[0] && line[0].parentSpanId !== SENDER)
      line.unshift(own.find(({ spanId }) => spanId === line[0].parentSpanId));
    return line[0] && line;
  });
}

test("the clinic example is one trace under its sender's, across three services", async () => {
  const traceId = '1'.repeat(32);
  await client.post('/webhook/clinic', EVENT, fromSender(traceId));
  const line = await ancestry(traceId, 'Task');
  expect(line.map(({ service }) => service.replace('millrace-', ''))).toEqual([
    'gateway',
    'orchestrator',
    ...Array(5).fill('worker'),
  ]);
  expect(line.map(({ name }) => name).filter((name) => name.startsWith('Clinic'))).toEqual([
    'Clinic: router',
    'Clinic: appointments',
    'Clinic: task',
  ]);
  expect(JSON.stringify(spans)).not.toContain('ada@example.com');
});

test('a trace goes on through a wait and into a call, and the resume request links to it', async () => {
  const traceId = '2'.repeat(32);
  const workflow = await client.publish(
    [set('Url', '={{ $execution.resumeUrl }}'), waitForRequest(), call('Call', `${url}/call`)],
    { responseMode: 'lastNode' },
  );
  await client.post((await workflow.send({}, fromSender(traceId))).body.v);
  const line = await ancestry(traceId, 'GET');
  expect([line.map(({ name }) => name), callers]).toEqual([
    ['POST /webhook', 'Test', 'Call', 'GET'],
    [`00-${traceId}-${line[3].spanId}-01`],
  ]);
  const resume = await eventually(() => spans.find(({ name }) => name === 'POST /webhook-waiting'));
  expect(resume.links).toMatchObject([{ traceId, spanId: line[1].spanId }]);
});

test('an execution is counted once, whatever its jobs, and the backlog is a figure of the cluster', async () => {
  const child = await client.save([called(), set('A', 'a')]);
  const workflow = await client.publish([
    subWorkflow('Sub', child),
    subWorkflow('Detached', child, { waitForSubWorkflow: false }),
    fail(),
  ]);
  const figure = async (name: string, id: string, join: (...values: number[]) => number) => {
    const lines = (await cluster.metrics())
      .split('\n')
      .filter((line) => line.startsWith(`millrace_${name}{`) && line.includes(id));
    return join(0, ...lines.map((line) => Number(line.split(' ').at(-1))));
  };
  const sum = (...values: number[]) => values.reduce((a, b) => a + b);
  await client.api('POST', `/workflows/${workflow.id}/pause`);
  await Promise.all(Array.from({ length: 20 }, () => workflow.send()));
  await eventually(async () => (await figure('cluster_backlog', workflow.id, Math.max)) === 20);
  await client.api('POST', `/workflows/${workflow.id}/resume`);
  await eventually(async () => (await client.executionsOf(workflow.id, { status: 'error' })).length === 20);
  await eventually(async () => (await figure('jobs_total', child, sum)) === 40);
  expect([await figure('executions_total', workflow.id, sum), await figure('executions_total', child, sum)]).toEqual([
    20, 0,
  ]);
});

test('a dead collector fails no execution and no shutdown', async () => {
  const closed = await Instance.prepare();
  await using instance = await startMillrace(
    EMBEDDED,
    {},
    withOtel({ OTEL_EXPORTER_OTLP_ENDPOINT: closed.url, OTEL_BSP_SCHEDULE_DELAY: '1' }),
  );
  const own = new Client(instance.url);
  await own.reaches((await own.post('/webhook/clinic', EVENT)).id, 'success');
  await closed[Symbol.asyncDispose]();
  expect(await instance.stop()).toContain('0');
});

test('a setting that is not supported stops start-up by name', async () => {
  await using instance = await Instance.prepare();
  await instance.run(EMBEDDED, withOtel({ OTEL_TRACES_EXPORTER: 'otlp', OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }));
  expect(instance.stderr).toContain('OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" is not supported');
});
