import { beforeAll, expect, test } from '@jest/globals';
import { Client, eventually, outputOf } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { call, called, chain, fail, set, subWorkflow, waitForRequest } from '../harness/workflows.ts';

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

test('executions are listed, retried and deleted by filter', async () => {
  const workflow = await client.publish([asNumber()], { responseMode: 'lastNode' });
  for (const n of ['x', 1, 'y']) await client.reaches((await workflow.send({ n })).id, n === 1 ? 'success' : 'error');
  const count = async (query: object) => (await client.executionsOf(workflow.id, query)).length;
  expect([
    await count({ failedNode: 'Parse' }),
    await count({ status: 'error,success' }),
    await count({ mode: 'retry' }),
  ]).toEqual([2, 3, 0]);

  await workflow.change([set('Parse', 'mended')]);
  const failed = { workflowId: workflow.id, status: ['error'] };
  expect((await client.api('POST', '/executions/retry', { ...failed, usePublished: true })).body).toEqual({
    retried: 2,
  });
  await eventually(async () => (await count({ mode: 'retry', status: 'success' })) === 2);
  expect((await client.api('POST', '/executions/retry', failed)).body).toEqual({ retried: 0 });
  expect((await client.api('POST', '/executions/delete', failed)).body).toEqual({ deleted: 2 });
  expect(await count({})).toBe(3);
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
