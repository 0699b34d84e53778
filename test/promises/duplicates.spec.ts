import { expect, jest, test } from '@jest/globals';
import { ExecutionIds } from '@millrace/journal';
import { Outage } from '@millrace/workflow';
import { set } from '../harness/workflows.ts';
import { Rig } from './rig.ts';

const rig = new Rig();
const key = (value: string) => ({ 'idempotency-key': value });
const answersWithId = [[set('A', '={{ $execution.id }}')], { responseMode: 'lastNode' }] as const;

test('1,000 simultaneous deliveries of one key through two gateways make one execution, and all get its answer', async () => {
  const { client } = await rig.startAll();
  const gateways = [client, (await rig.start('gateway')).client];
  const workflow = await client.publish(...answersWithId);
  const answers = await Promise.all(
    Array.from({ length: 1000 }, (_, n) => gateways[n % 2]!.post(workflow.path, { a: 1 }, key('k'))),
  );
  const [execution, ...others] = await client.executionsOf(workflow.id);
  expect(others).toEqual([]);
  expect(new Set(answers.map(({ status, id, body }) => `${status} ${id} ${body.v}`))).toEqual(
    new Set([`200 ${execution.id} ${execution.id}`]),
  );
  expect(answers.filter(({ headers }) => !headers.has('idempotent-replayed'))).toHaveLength(1);
});

test('a key belongs to one webhook and one body, and an empty one to none', async () => {
  const { client } = await rig.start('gateway');
  const [one, other] = [await client.publish([]), await client.publish([])];
  const answers = [
    await one.send({}, key('k')),
    await other.send({}, key('k')),
    await one.send({}, key('')),
    await one.send({}, key('')),
  ];
  expect(new Set(answers.map(({ id }) => id)).size).toBe(4);
  expect((await one.send({ changed: true }, key('k'))).status).toBe(422);
});

test('a key from an expression ignores the rest of the body, and is empty when a part is missing', async () => {
  const { client } = await rig.start('gateway');
  const workflow = await client.publish([], {
    webhook: { options: { idempotencyKey: '={{ $json.body.kind }}-{{ $json.body.event.id }}' } },
  });
  const ids = [];
  for (const body of [
    { event: { id: 1 }, try: 1 },
    { event: { id: 1 }, try: 2 },
    { event: { id: 2 } },
    { event: {} },
    { event: {} },
    {},
  ]) {
    ids.push((await workflow.send({ kind: 'paid', ...body })).id);
  }
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3, 4, 5]);
});

test('a repeat completes an event whose gateway died after storing the key', async () => {
  const { client, gateway } = await rig.startAll();
  const workflow = await client.publish(...answersWithId);
  const insert = jest.spyOn(gateway.storage, 'insert').mockRejectedValue(new Outage('The process died'));
  const first = await workflow.send({}, key('k'));
  insert.mockRestore();
  expect([first.status, (await workflow.send({}, key('k'))).body]).toEqual([503, { v: first.id }]);
});

test("a key whose id is another event's gets an execution of its own", async () => {
  const { client } = await rig.startAll();
  const workflow = await client.publish(...answersWithId);
  const other = await workflow.send();
  jest.spyOn(ExecutionIds.prototype, 'next').mockReturnValueOnce(other.id);
  const [first, repeat] = [await workflow.send({}, key('k')), await workflow.send({}, key('k'))];
  expect([first.id === other.id, repeat.id, repeat.body]).toEqual([false, first.id, { v: first.id }]);
});

test('a key and its answer outlive their execution', async () => {
  const { client } = await rig.startAll();
  const workflow = await client.publish(...answersWithId);
  const { id } = await workflow.send({}, key('k'));
  await client.api('DELETE', `/executions/${id}`);
  expect(await workflow.send({}, key('k'))).toMatchObject({ id, body: { v: id } });
  expect(await client.executionsOf(workflow.id)).toEqual([]);
});
