import { afterAll, describe, expect, test } from '@jest/globals';
import { Client, eventually } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import {
  call,
  called,
  chain,
  hook,
  node,
  set,
  subWorkflow,
  type TestNode,
  waitForRequest,
} from '../harness/workflows.ts';
import { Folder } from './folder.ts';

const recipient = await startRecipient();
afterAll(() => recipient.close());

const code = (name: string, jsCode: string) => node(name, 'code', 2, { jsCode });
const send = (name: string, path: string, jsonBody = '={{ $json }}') =>
  call(name, `${recipient.url}/${path}`, { method: 'POST', sendBody: true, specifyBody: 'json', jsonBody });

function router(limit: number) {
  const rule = {
    conditions: {
      conditions: [
        { leftValue: '={{ $json.body.n }}', rightValue: limit, operator: { type: 'number', operation: 'gte' } },
      ],
    },
  };
  const workflow = chain([
    hook('orders'),
    node('By size', 'switch', 3.2, { rules: { values: [rule] }, options: { fallbackOutput: 'extra' } }),
    send('Large', 'large'),
    send('Small', 'small'),
  ]);
  const to = (name: string) => [{ node: name, type: 'main', index: 0 }];
  return {
    ...workflow,
    name: 'Orders',
    connections: { Hook: workflow.connections.Hook, 'By size': { main: [to('Large'), to('Small')] } },
  };
}

const ended = (client: Client, workflowId: string, count: number) =>
  eventually(
    async () =>
      (await client.api('GET', `/executions/count?workflowId=${workflowId}&status=success,error`)).body.count === count,
  );

describe.each([
  ['one process', EMBEDDED, 1000],
  ['a cluster', ['cluster'], 60],
])('on %s', (_name, command, count) => {
  const instance = sharedInstance(command);

  test(`a replay of ${count} executions against a changed Switch names exactly those that change, and makes no call`, async () => {
    const client = new Client(instance().url);
    const { id } = (await client.api('POST', '/workflows', router(30))).body;
    await client.api('POST', `/workflows/${id}/publish`, {});
    const ids: string[] = [];
    while (ids.length < count) {
      const sent = await Promise.all(
        Array.from({ length: 20 }, (_, at) => client.post('/webhook/orders', { n: (ids.length + at) % 50 })),
      );
      ids.push(...sent.map((answer) => answer.id));
    }
    await ended(client, id, count);
    expect(recipient.calls.splice(0)).toHaveLength(count);

    using folder = new Folder({ 'orders.json': { id, ...router(27) } });
    const { code, stdout } = await folder.millrace(
      ['replay', 'orders.json', '--last', String(count), '--json'],
      instance(),
    );
    const { total, changed, skipped } = JSON.parse(stdout);
    expect([code, total, skipped]).toEqual([1, count, []]);
    expect(changed.map(({ executionId }) => executionId).sort()).toEqual(
      ids.filter((_, at) => at % 50 >= 27 && at % 50 < 30).sort(),
    );
    expect(changed[0].changes).toMatchObject([
      { kind: 'path', message: 'It now reaches "Large", and no longer reaches "Small"' },
      { kind: 'call', node: 'Large', after: { method: 'POST', url: `${recipient.url}/large` } },
      { kind: 'call', node: 'Small', message: '"Small" makes 0 calls in place of 1' },
    ]);
    expect(await folder.millrace(['replay', 'Orders', '-n', '5'], instance())).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('5 the same'),
    });
    expect(recipient.calls).toEqual([]);
    await ended(client, id, count);
  });
});

describe('a replay', () => {
  const instance = sharedInstance(EMBEDDED);

  /** Runs the events, and gives a way to replay them against other nodes. */
  async function after(nodes: TestNode[], events: object[] = [{}], responseMode = 'onReceived') {
    const client = new Client(instance().url);
    const workflow = await client.publish(nodes, { responseMode });
    for (const [index, event] of events.entries()) {
      await workflow.send(event);
      await ended(client, workflow.id, index + 1);
    }
    const replay = async (others: TestNode[]) => {
      recipient.calls.length = 0;
      const { body } = await client.api('POST', '/replays', {
        workflowId: workflow.id,
        draft: chain([hook('p', responseMode), ...others]),
      });
      expect(recipient.calls).toEqual([]);
      return body.data
        .toReversed()
        .map(({ changes, reason }) => reason ?? changes.map(({ kind, message }) => `${kind}: ${message}`));
    };
    return { client, workflow, replay };
  }

  test('takes no chance, clock or harmless edit for a change', async () => {
    const random = code('Random', 'return [{ id: Math.random(), at: Date.now() }];');
    const uuid = node('Uuid', 'crypto', 1, { action: 'generate' });
    const { replay } = await after([
      random,
      uuid,
      send('Send', 'a', '={{ { ...$json, now: $now, r: Math.random() } }}'),
      set('End', '={{ $now }}'),
    ]);
    const edited = [
      code('Random', '// Noted\nreturn [{ id: Math.random(), at: Date.now() }];'),
      uuid,
      node('New', 'noOp', 1),
    ];
    expect(
      await replay([
        ...edited,
        send('Send', 'a', '={{ { ...$json, now: $now, r: Math.random() } }}'),
        set('End', '={{ $now }}'),
      ]),
    ).toEqual([[]]);
  });

  test('tells another call, another response and a failure', async () => {
    const answer = (responseBody: string) =>
      node('Answer', 'respondToWebhook', 1.4, { respondWith: 'json', responseBody });
    const { replay } = await after(
      [send('Send', 'a', '={{ $json.body }}'), answer('{"a":1}')],
      [{ total: 1 }],
      'responseNode',
    );
    expect(await replay([send('Send', 'a', '={{ { total: $json.body.total * 100 } }}'), answer('{"a":2}')])).toEqual([
      ['result: The response differs in body.a', 'call: "Send" makes a call that differs in body.total'],
    ]);
    expect((await replay([send('Send', 'a', '={{ $json.body }}'), answer('{')]))[0][0]).toMatch(
      /^result: It fails: .*not valid JSON/,
    );
  });

  test('applies a changed way of handling errors to the failures that there were', async () => {
    const busy = call('Busy', `${recipient.url}/busy`);
    const { replay } = await after([{ ...busy, onError: 'continueRegularOutput' }, set('End', 'a')]);
    expect((await replay([busy, set('End', 'a')]))[0]).toContainEqual(
      expect.stringMatching(/^result: It fails: .*429/),
    );
  });

  test('reads static data as it was, and changes neither that nor the history of duplicates', async () => {
    const counter = (limit: number) =>
      code(
        'Count',
        `const data = $getWorkflowStaticData('global'); data.n = (data.n ?? 0) + 1; return [{ key: $json.body.key, many: data.n > ${limit} }];`,
      );
    const unseen = (dedupeValue: string) =>
      node('Unseen', 'removeDuplicates', 2, { operation: 'removeItemsSeenInPreviousExecutions', dedupeValue });
    const { client, workflow, replay } = await after(
      [counter(2), unseen('={{ $json.key }}')],
      [{ key: 'a' }, { key: 'b' }, { key: 'c' }],
    );
    expect(await replay([counter(1), unseen('={{ $json.key }}')])).toEqual([
      [],
      ['result: The output differs in many'],
      [],
    ]);
    await replay([counter(1), unseen('d')]);
    expect((await client.api('GET', `/workflows/${workflow.id}`)).body.staticData).toEqual({ global: { n: 3 } });
    const { data } = await client.reaches((await workflow.send({ key: 'd' })).id, 'success');
    expect(data.resultData.runData.Unseen[0].data.main[0]).toHaveLength(1);
  });

  test('answers the items that an effect still gets, and ends a loop that no longer does', async () => {
    const rows = node('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' });
    const { client, workflow, replay } = await after(
      [rows, send('Send', 'a')],
      [{ rows: [{ n: 1 }, { n: 2 }, { n: 3 }] }],
    );
    expect((await replay([rows, node('Two', 'limit', 1, { maxItems: 2 }), send('Send', 'a')]))[0]).toContain(
      'call: "Send" makes 2 calls in place of 3',
    );
    const endless = chain([hook('p'), set('Again', 'a')]);
    endless.connections.Again = endless.connections.Hook;
    const { body } = await client.api('POST', '/replays', { workflowId: workflow.id, draft: endless });
    expect(JSON.stringify(body.data[0].changes)).toContain('node runs, which is the limit');
  });

  test("of a sub-workflow's draft goes through its callers' executions, waits and detached jobs", async () => {
    const client = new Client(instance().url);
    const sub = await client.save([called(), send('Tell', 'old')]);
    const caller = await client.publish(
      [waitForRequest(), subWorkflow('Start', sub, { waitForSubWorkflow: false })].toSpliced(
        0,
        0,
        call('Link', `=${recipient.url}/link?{{ $execution.resumeUrl }}`),
      ),
    );
    const { id } = await caller.send();
    await client.reaches(id, 'waiting');
    await client.post(recipient.calls.pop()!.split('/link?')[1]!, { approved: true });
    await eventually(async () => (await client.execution(id)).jobs[0].jobs[0]?.status === 'success');
    await client.reaches(id, 'success');
    await client.api('PUT', `/workflows/${sub}?draftOnly=true`, chain([called(), send('Tell', 'new')]));
    const { body } = await client.api('POST', '/replays', { workflowId: sub });
    expect(body).toMatchObject({
      total: 1,
      nextCursor: null,
      data: [{ executionId: id, changes: [{ message: '"Tell" makes a call that differs in url' }] }],
    });
  });

  test('publishing gives the findings, and goes ahead', async () => {
    const client = new Client(instance().url);
    const id = await client.save([hook('faulty'), code('Code', 'return (')]);
    const { body } = await client.api('POST', `/workflows/${id}/publish`, {});
    expect([body.active, body.findings.map(({ rule }) => rule)]).toEqual([true, ['public-webhook', 'syntax-error']]);
    expect(
      (await client.api('POST', '/findings', { nodes: body.nodes, connections: body.connections })).body.data,
    ).toEqual(body.findings);
  });
});
