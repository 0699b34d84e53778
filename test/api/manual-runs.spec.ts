import { randomUUID } from 'node:crypto';
import { beforeAll, expect, test } from '@jest/globals';
import { Client, outputOf } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { call, called, chain, hook, node, set, subWorkflow } from '../harness/workflows.ts';

const instance = sharedInstance(EMBEDDED);
let client: Client;
beforeAll(() => void (client = new Client(instance().url)));

const split = () => node('Split', 'splitOut', 1, { fieldToSplitOut: 'body.rows' });
const rows = [{ body: { rows: [{ n: 1 }, { n: 2 }, { n: 3 }] } }];

async function runsOf(id: string) {
  const all = [];
  for (let after = 0; ;) {
    const { body } = await client.api('GET', `/executions/${id}/runs?after=${after}&wait=5`);
    all.push(...body.data);
    if (body.finished) return all;
    after = body.next;
  }
}

async function run(workflowId: string, request: object) {
  const { body } = await client.api('POST', `/workflows/${workflowId}/runs`, request);
  expect(body).toEqual({ executionId: expect.any(String) });
  const runs = await runsOf(body.executionId);
  return { id: body.executionId, runs, execution: await client.execution(body.executionId) };
}

const autosave = (id: string, workflow: object, headers = {}) =>
  client.api('PUT', `/workflows/${id}?draftOnly=true`, workflow, headers);

test('a test URL takes one request of the right method, and runs the draft', async () => {
  const path = randomUUID();
  const id = await client.save([hook(path, 'lastNode'), set('Mode', '={{ $json.executionMode }}')]);
  const { status, body } = await client.api('POST', `/workflows/${id}/runs`);
  expect([status, body.listener.urls]).toEqual([202, [{ method: 'POST', url: `${client.url}/webhook-test/${path}` }]]);
  expect((await fetch(body.listener.urls[0].url)).status).toBe(404);
  const answers = await Promise.all([1, 2, 3].map(() => client.post(`/webhook-test/${path}`)));
  const taken = answers.filter((answer) => answer.status !== 404);
  expect(taken).toMatchObject([{ body: { v: 'test' } }]);
  expect((await client.api('GET', `/workflows/${id}/listener`)).body).toMatchObject({
    listening: false,
    executionIds: [taken[0]!.id],
  });
  expect([
    await client.executionsOf(id, { manual: false }),
    await client.executionsOf(id, { manual: true }),
  ]).toMatchObject([[], [{ mode: 'manual' }]]);
});

test('listening can stay on, and its events become samples that outlast a renaming', async () => {
  const path = randomUUID();
  const id = await client.save([{ ...hook(path), id: 'h' }, set('Kind', '={{ $json.body.kind }}')]);
  await client.api('POST', `/workflows/${id}/runs`, { keepListening: true });
  for (const kind of ['created', 'deleted']) {
    const { id: executionId } = await client.post(`/webhook-test/${path}`, { kind });
    await client.api('PUT', `/workflows/${id}/samples/Hook/${kind}`, { executionId });
  }
  await client.api('DELETE', `/workflows/${id}/listener`);
  expect((await client.post(`/webhook-test/${path}`)).status).toBe(404);
  await autosave(id, chain([{ ...hook(path), id: 'h', name: 'In' }, set('Kind', '={{ $json.body.kind }}')]));
  expect((await client.api('GET', `/workflows/${id}/samples`)).body.data).toMatchObject([
    { node: 'In', name: 'created' },
    { name: 'deleted' },
  ]);
  expect(outputOf((await run(id, { sample: 'deleted' })).execution, 'Kind')).toEqual([{ v: 'deleted' }]);
});

test('a step reuses earlier runs with their item links, repeats no effect, and stops at its destination', async () => {
  const outside = await startRecipient();
  const nodes = [
    hook(randomUUID()),
    split(),
    call('Call', `${outside.url}/call`),
    set('Back', "={{ $('Split').item.json.n }}"),
    call('Later', `${outside.url}/later`),
  ];
  const id = await client.save(nodes);
  const first = await run(id, { items: rows, destination: 'Call' });
  const step = await run(id, { destination: 'Back', reuse: { Hook: first.id, Split: first.id, Call: first.id } });
  outside.close();
  expect(outside.calls).toEqual(['/call', '/call', '/call']);
  expect(step.runs.map((each) => [each.node, each.reused])).toEqual([
    ['Hook', true],
    ['Split', true],
    ['Call', true],
    ['Back', undefined],
  ]);
  const at = `/executions/${step.id}/runs/${step.runs[3].id}`;
  expect((await client.api('GET', `${at}/items?search=2`)).body).toEqual({
    data: [{ index: 1, item: { json: { v: '2' } } }],
    total: 1,
  });
  expect((await client.api('GET', `${at}/lineage?item=2`)).body.data.map((each) => [each.node, each.item])).toEqual([
    ['Call', 2],
    ['Split', 2],
    ['Hook', 0],
  ]);
  const other = await client.api('POST', `/workflows/${await client.save(nodes)}/runs`, { reuse: { Hook: first.id } });
  expect(other.body.message).toContain('another workflow');
});

test('a pin stands in for its node in manual runs, and never in production', async () => {
  const workflow = await client.publish([set('Pinned', 'real'), set('After', '={{ $json.v }}')], {
    responseMode: 'lastNode',
  });
  const { body: saved } = await client.api('GET', `/workflows/${workflow.id}`);
  await client.api('PUT', `/workflows/${workflow.id}`, { ...saved, pinData: { Pinned: [{ v: 'pinned' }] } });
  expect(outputOf((await run(workflow.id, { destination: 'After', skip: ['Hook'] })).execution, 'After')).toEqual([
    { v: 'pinned' },
  ]);
  expect((await workflow.send()).body).toEqual({ v: 'real' });
});

test('a step in a loop ends at the chosen pass', async () => {
  const workflow = chain([
    hook(randomUUID()),
    split(),
    node('Loop', 'splitInBatches', 3, { batchSize: 1 }),
    set('Body', '={{ $json.n }}'),
  ]);
  workflow.connections.Loop.main.unshift([]);
  workflow.connections.Body = { main: [[{ node: 'Loop', type: 'main', index: 0 }]] };
  const { id } = (await client.api('POST', '/workflows', workflow)).body;
  const { runs } = await run(id, { items: rows, destination: 'Body', pass: 1 });
  expect(runs.map((each) => each.node)).toEqual(['Hook', 'Split', 'Loop', 'Body', 'Loop', 'Body']);
});

test('an autosave changes nothing in production, of an unpublished sub-workflow either, and never overwrites another', async () => {
  const child = await client.save([called(), set('Word', 'old')]);
  const parent = await client.publish([subWorkflow('Sub', child)], { responseMode: 'lastNode' });
  const edit = (word: string, revision: number) =>
    autosave(child, chain([called(), set('Word', word)]), { 'if-match': revision });
  const { body: saved } = await edit('newer', (await edit('new', 1)).body.revision);
  expect([saved.hasUnpublishedChanges, (await edit('late', 1)).status]).toEqual([true, 409]);
  expect((await parent.send()).body).toEqual({ v: 'old' });
  expect(outputOf((await run(parent.id, { items: [{}] })).execution, 'Sub')).toEqual([{ v: 'newer' }]);
  expect((await client.api('POST', `/workflows/${parent.id}/publish?dryRun=true`)).body.callees).toMatchObject([
    { id: child, hasUnpublishedChanges: true },
  ]);

  expect((await client.api('POST', `/workflows/${child}/publish`)).body.hasUnpublishedChanges).toBe(false);
  expect((await parent.send()).body).toEqual({ v: 'newer' });
  expect((await client.api('GET', `/workflows/${child}/history`)).body.data).toMatchObject([
    { versionId: saved.versionId, publishedAt: expect.any(String) },
    { publishedAt: null },
  ]);
});

test("expressions and conditions are evaluated on an execution's items", async () => {
  const id = await client.save([hook(randomUUID()), split(), set('Here', '')]);
  const { id: executionId } = await run(id, { items: rows, destination: 'Split' });
  const above = (rightValue: number) => ({
    combinator: 'and',
    conditions: [{ leftValue: '={{ $json.n }}', rightValue, operator: { type: 'number', operation: 'gt' } }],
  });
  const expressions = [
    '={{ $json.n }}',
    "={{ $('Hook').item.json.body.rows.map((row) => row.n) }}",
    '={{ $json.none }}',
    "={{ $('Nobody').item }}",
    above(1),
    above(2),
  ];
  expect(
    (await client.api('POST', `/workflows/${id}/expressions`, { node: 'Here', executionId, item: 1, expressions })).body
      .data,
  ).toEqual([
    { value: 2 },
    { value: [1, 2, 3] },
    {},
    { error: expect.stringContaining('Nobody') },
    { value: true },
    { value: false },
  ]);
});

test('output counts show the items that matched no rule', async () => {
  const isOne = { leftValue: '={{ $json.n }}', rightValue: 1, operator: { type: 'number', operation: 'equals' } };
  const route = node('Route', 'switch', 3.2, {
    rules: { values: [{ conditions: { combinator: 'and', conditions: [isOne] } }] },
  });
  const workflow = await client.publish([split(), route]);
  await client.reaches((await workflow.send(rows[0]!.body)).id, 'success');
  expect((await client.api('GET', `/workflows/${workflow.id}/output-counts`)).body).toMatchObject({
    executions: 1,
    nodes: { Route: { runs: 1, failures: 0, in: 3, outputs: [1], unmatched: 2 } },
  });
});

test('a reused file is still there when the execution that made it is deleted', async () => {
  const id = await client.save([
    hook(randomUUID()),
    node('File', 'convertToFile', 1.1, { operation: 'toJson' }),
    node('Last', 'noOp', 1),
  ]);
  const first = await run(id, { items: [{ a: 1 }] });
  const step = await run(id, { destination: 'Last', reuse: { Hook: first.id, File: first.id } });
  await client.api('DELETE', `/executions/${first.id}`);
  const { data } = (await client.api('GET', `/executions/${step.id}/runs/${step.runs[2].id}/items`)).body;
  const file = await client.api('GET', `/executions/${step.id}/files?id=${data[0].item.binary.data.id}`);
  expect([file.body, file.headers.get('content-disposition')]).toEqual([[{ a: 1 }], 'attachment']);
});
