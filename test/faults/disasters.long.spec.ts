import { run } from '@millrace/servers';
import { expect, test } from '@jest/globals';
import { Client, eventually } from '../harness/client.ts';
import { CLUSTER, EMBEDDED, type Instance, startMillrace } from '../harness/instance.ts';
import { node, set } from '../harness/workflows.ts';
import { audit } from './audit.ts';
import { startReplicaSet } from './replica-set.ts';

/** Audits 25 s of events, and makes each fault when some more of them have been accepted. */
async function auditDuring(millrace: Instance, faults: (() => Promise<unknown>)[]) {
  const report = audit(millrace, undefined, ['--seconds', '25']);
  const accepted = () =>
    new Client(millrace.url).api('GET', '/executions/count').then(
      ({ body }) => body.count ?? 0,
      () => 0,
    );
  let isOver = false;
  void report.catch(() => {}).then(() => (isOver = true));
  for (const fault of faults) {
    const before = await accepted();
    await eventually(async () => isOver || (await accepted()) > before + 100);
    await fault();
  }
  expect(await report).toMatchObject({ lost: 0, repeatedFinished: 0 });
  return report;
}

test('no event is lost while the primary of a three-member set steps down', async () => {
  await using replicas = await startReplicaSet();
  await using millrace = await startMillrace(['cluster'], { MONGO_URL: replicas.url });
  await auditDuring(millrace, [() => replicas.stepDown(), () => replicas.stepDown()]);
});

test('no event is lost while the embedded process is killed', async () => {
  await using millrace = await startMillrace(EMBEDDED);
  const killAndStart = () =>
    millrace.child
      .kill()
      .then(() => millrace.ended())
      .then(() => millrace.start(EMBEDDED));
  await auditDuring(millrace, [killAndStart, killAndStart, killAndStart]);
});

test('a rolling restart repeats no call', async () => {
  await using millrace = await startMillrace([...CLUSTER, '--gateways', '2']);
  const replace = (name: string) => async () => {
    const pid = await millrace.pid(name);
    process.kill(pid, 'SIGTERM');
    const [service, replica] = name.split('-');
    await eventually(async () => (await millrace.pid(name).catch(() => pid)) !== pid);
    await eventually(async () => (await millrace.metrics()).includes(`service="${service}",replica="${replica}"`));
  };
  const names = ['gateway', 'orchestrator', 'worker'].flatMap((service) => [`${service}-1`, `${service}-2`]);
  expect((await auditDuring(millrace, names.map(replace))).repeatedInFlight).toBe(0);
});

test('with a full disk senders get 503, and with room again everything that was accepted finishes', async () => {
  await using millrace = await startMillrace(EMBEDDED);
  const limitFiles = (bytes: string) =>
    run('prlimit', ['--pid', String(millrace.child.process.pid), `--fsize=${bytes}:`]);
  const workflow = await new Client(millrace.url).publish([]);
  await auditDuring(millrace, [
    async () => {
      await limitFiles('1');
      for (let count = 0; count < 2; count++) expect((await workflow.send()).status).toBe(503);
      await limitFiles('unlimited');
    },
  ]);
});

test('a step that kills its worker ends as crashed, and the others finish', async () => {
  const environment = { ...process.env, NODE_OPTIONS: '--max-old-space-size=128' };
  await using millrace = await startMillrace(['cluster'], {}, { environment });
  const client = new Client(millrace.url);
  const greedy = await client.publish([
    node('Split', 'splitOut', 1, { fieldToSplitOut: 'body.rows' }),
    node('Gather', 'aggregate', 1, { aggregate: 'aggregateAllItemData' }),
  ]);
  const modest = await client.publish([set('A', 'a')]);
  const { id } = await greedy.send({ rows: Array(1_900_000).fill(0) });
  let sent = 0;
  while (!(await client.executionsOf(greedy.id))[0].stoppedAt) {
    await client.reaches((await modest.send()).id, 'success');
    sent++;
  }
  expect(await client.executionsOf(greedy.id)).toMatchObject([
    { id, status: 'crashed', cause: expect.stringContaining('crashed every worker') },
  ]);
  expect(await client.executionsOf(modest.id, { status: 'success' })).toHaveLength(sent);
});
