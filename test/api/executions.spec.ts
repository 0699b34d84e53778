import { beforeAll, expect, test } from '@jest/globals';
import { Client, eventually, outputOf } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { call, called, chain, fail, node, set, subWorkflow, waitForRequest } from '../harness/workflows.ts';

const instance = sharedInstance(EMBEDDED);
let client: Client;
beforeAll(() => void (client = new Client(instance().url)));

const asNumber = () => set('Parse', '={{ $json.body.n }}', 'number');

test('an execution shows its tree of jobs, each with its own node runs', async () => {
  const inner = await client.save([called(), set('Inner', 'deep')]);
  const outer = await client.save([called(), subWorkflow('Down', inner)]);
  const failing = await client.save([called(), fail()]);
  const workflow = await client.publish([
    subWorkflow('Waited', outer),
    subWorkflow('Detached', failing, { waitForSubWorkflow: false }),
  ]);
  const { id } = await workflow.send();
  await eventually(async () => (await client.execution(id)).jobs[0].jobs[1]?.status === 'error');
  const { jobs, data } = await client.reaches(id, 'success');
  expect(jobs).toMatchObject([
    {
      id,
      jobs: [
        {
          workflowId: outer,
          status: 'success',
          caller: { node: 'Waited', run: 0 },
          jobs: [{ workflowId: inner, jobs: [] }],
        },
        { workflowId: failing, detached: true, data: { resultData: { error: { message: 'No' } } } },
      ],
    },
  ]);
  expect(outputOf(jobs[0].jobs[0].jobs[0], 'Inner')).toEqual([{ v: 'deep' }]);
  expect(data.resultData.runData.Waited[0].metadata.subExecution.jobId).toBe(jobs[0].jobs[0].id);
});

test('a sub-workflow that waits for a request suspends its caller, and its resume URL resumes both', async () => {
  const child = await client.save([called(), set('Url', '={{ $execution.resumeUrl }}'), waitForRequest()]);
  const { id } = await (
    await client.publish([subWorkflow('Sub', child), set('After', '={{ $json.body.word }}')])
  ).send();
  const [job] = (await client.reaches(id, 'waiting')).jobs[0].jobs;
  expect(job.status).toBe('waiting');
  await client.post(outputOf(job, 'Url')[0].v, { word: 'go' });
  expect(outputOf(await client.reaches(id, 'success'), 'After')).toEqual([{ v: 'go' }]);
});

test('a stop ends the detached jobs too', async () => {
  const child = await client.save([called(), waitForRequest()]);
  const { id } = await (
    await client.publish([subWorkflow('Sub', child, { waitForSubWorkflow: false }), waitForRequest()])
  ).send();
  await client.reaches(id, 'waiting');
  expect((await client.api('POST', `/executions/${id}/stop`)).status).toBe(200);
  expect((await client.execution(id)).jobs).toMatchObject([{ status: 'canceled', jobs: [{ status: 'canceled' }] }]);
});

test('a retry repeats no earlier effect, outlives its original, and is not made twice unless forced', async () => {
  const outside = await startRecipient();
  const child = await client.save([called(), fail()]);
  const { id } = await (await client.publish([call('Call', outside.url), subWorkflow('Sub', child)])).send();
  await client.reaches(id, 'error');
  await client.api('PUT', `/workflows/${child}`, chain([called(), set('Mended', 'yes')]));
  const { body: retry } = await client.api('POST', `/executions/${id}/retry`);
  const again = [
    await client.api('POST', `/executions/${id}/retry`),
    await client.api('POST', `/executions/${id}/retry`, { force: true }),
  ];
  await client.api('DELETE', `/executions/${id}`);
  outside.close();
  expect([again.map(({ status }) => status), outside.calls.length]).toEqual([[409, 200], 1]);
  expect(outputOf(await client.execution(retry.id), 'Sub')).toEqual([{ v: 'yes' }]);
});

test('failures are found by node, cause and custom data, and grouped by cause', async () => {
  const workflow = await client.publish([
    node('Note', 'executionData', 1.1, {
      dataToSave: { values: [{ key: 'order', value: '={{ $json.body.order }}' }] },
    }),
    node('Fail', 'stopAndError', 1, { errorMessage: '={{ $json.body.why }}' }),
  ]);
  const reasons = ['No order 10023 for ada@example.com', 'No order ord_7Yx2 for bo@example.com', 'Status 503'];
  for (const [order, why] of reasons.entries())
    await client.reaches((await workflow.send({ order: `o=${order}`, why })).id, 'error');
  const get = async (path: string, query = {}) =>
    (
      await client.api(
        'GET',
        `/executions/${path}?${new URLSearchParams({ workflowId: workflow.id, ...query }).toString()}`,
      )
    ).body;
  const { data } = await get('failures');
  expect(data).toMatchObject([
    { cause: 'No order … for …', failedNode: 'Fail', count: 2 },
    { cause: 'Status 503', count: 1 },
  ]);
  const filters = [
    { cause: data[0].cause },
    { failedNode: 'Fail' },
    { customData: 'order=o=1' },
    { status: 'success,error' },
    { mode: 'retry' },
  ];
  expect(await Promise.all(filters.map(async (query) => (await get('count', query)).count))).toEqual([2, 3, 1, 3, 0]);
});

test('two retries of one execution at once make its effects once', async () => {
  const outside = await startRecipient();
  const workflow = await client.publish([asNumber(), call('Call', outside.url)]);
  const { id } = await client.reaches((await workflow.send({ n: 'x' })).id, 'error');
  await workflow.change([set('Parse', 'mended'), call('Call', outside.url)]);
  await Promise.all([1, 2, 3].map(() => client.api('POST', `/executions/${id}/retry`, { usePublished: true })));
  outside.close();
  expect([outside.calls.length, (await client.executionsOf(workflow.id, { mode: 'retry' })).length]).toEqual([1, 1]);
});

test('a workflow that keeps no successes lists only its failures', async () => {
  const workflow = await client.publish([asNumber()], {
    responseMode: 'lastNode',
    settings: { saveDataSuccessExecution: 'none' },
  });
  const [good, bad] = [await workflow.send({ n: 1 }), await workflow.send({ n: 'x' })];
  await client.reaches(bad.id, 'error');
  expect([good.body, (await client.api('GET', `/executions/${good.id}`)).status]).toEqual([{ v: 1 }, 404]);
  expect(await client.executionsOf(workflow.id)).toMatchObject([{ id: bad.id }]);
});

test('a second retry goes on from where the first one got to, in a sub-workflow too', async () => {
  const outside = await startRecipient();
  const gate = (name: string, open: boolean) => (open ? set(name, 'open') : call(name, `${outside.url}/busy`));
  const inner = (first: boolean, second: boolean) => [
    called(),
    call('One', `${outside.url}/one`),
    gate('A', first),
    call('Two', `${outside.url}/two`),
    gate('B', second),
  ];
  const child = await client.save(inner(false, false));
  const { id } = await (await client.publish([subWorkflow('Sub', child)])).send();
  await client.reaches(id, 'error');
  const retryWith = async (nodes) => {
    await client.api('PUT', `/workflows/${child}`, chain(nodes));
    return (await client.api('POST', `/executions/${id}/retry`)).body;
  };
  const [first, second] = [await retryWith(inner(true, false)), await retryWith(inner(true, true))];
  outside.close();
  expect([first.status, second.status, second.retryOf]).toEqual(['error', 'success', id]);
  expect(outside.calls).toEqual(['/one', '/busy', '/two', '/busy']);
  expect(second.jobs[0].jobs).toMatchObject([{ status: 'success' }]);
  expect(second.jobs[0].jobs[0].data.resultData.runData.B).toMatchObject([{ executionStatus: 'success' }]);
  for (const failed of [id, first.id]) expect((await client.execution(failed)).retrySuccessId).toBe(second.id);
});

test('executions are found by a field of their event, by any text in it, and by their id', async () => {
  const workflow = await client.publish([]);
  const { id } = await workflow.send({ order: { ref: 'A "7"', n: 41 }, note: 'Größe' });
  await workflow.send({ order: { ref: 'other', n: 410 }, note: 'A "7"' });
  const found = async (query) => (await client.executionsOf(workflow.id, query)).map((each) => each.id);
  for (const query of [
    { field: 'body.order.ref=A "7"' },
    { field: 'body.order.n=41' },
    { search: 'größe' },
    { search: id },
  ])
    expect([query, await found(query)]).toEqual([query, [id]]);
  expect(
    [await found({ search: 'a "7"', limit: 1 }), await found({ search: 'startedAt' })].map(({ length }) => length),
  ).toEqual([2, 0]);
  expect((await client.api('GET', '/executions/count?search=x')).body.message).toContain('search');
});

test('the overview shows what a workflow has accepted and finished, and its backlog while it is paused', async () => {
  const workflow = await client.publish([asNumber()]);
  await Promise.all([workflow.send({ n: 1 }), workflow.send({ n: 'x' })]);
  await eventually(async () => (await client.executionsOf(workflow.id, { status: 'success,error' })).length === 2);
  await client.api('PATCH', `/workflows/${workflow.id}/flow-control`, { paused: true });
  await workflow.send({ n: 2 });
  const { points, workflows } = await eventually(async () => {
    const { body } = await client.api('GET', '/overview');
    return body.workflows.some(({ id, backlog }) => id === workflow.id && backlog === 1) && body;
  });
  const own = points.flatMap((point) => point.workflows[workflow.id] ?? []);
  const total = (field: string) => own.reduce((sum, figures) => sum + figures[field], 0);
  expect(['accepted', 'succeeded', 'failed'].map(total)).toEqual([3, 1, 1]);
  expect(own.some(({ p50, p99 }) => p50 > 0 && p99 >= p50)).toBe(true);
  expect(workflows.find(({ id }) => id === workflow.id)).toMatchObject({ paused: true, active: true });
  expect(Object.values(points.at(-1).workers)).toMatchObject([{ busy: 0 }]);
  const workers = points.flatMap((point) => Object.values(point.workers));
  expect(workers.some(({ failed, p50, p99 }) => failed > 0 && p50 > 0 && p99 >= p50)).toBe(true);
});
