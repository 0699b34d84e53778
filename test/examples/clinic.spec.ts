import { execSync } from 'node:child_process';
import { describe, expect, test } from '@jest/globals';
import { CLUSTER, EMBEDDED, startMillrace } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { CREATED, endedExecutions, expectExampleToRun, send } from './clinic-events.ts';

const updated = (status) => ({ _event: 'updated', _diff: { status: { old: 'new', new: status } } });

test.each([
  ['embedded', EMBEDDED],
  ['on a cluster', CLUSTER],
])('a first start loads the example, and a later one does not bring it back, %s', async (_mode, args) => {
  await using millrace = await startMillrace(args);
  await expectExampleToRun(millrace);
  const { data: workflows } = await millrace.api.call('GET', '/workflows');
  expect(workflows).toHaveLength(4);
  const [router, ...others] = workflows.filter(({ active }) => active);
  expect([router.id, others]).toEqual(['clinicRouter0001', []]);

  await millrace.api.remove({ '@@WORKFLOW:router@@': router.id });
  await millrace.stop();
  await millrace.start(args);
  expect((await send(millrace, CREATED)).status).toBe(404);
  expect((await millrace.api.call('GET', '/workflows')).data).toHaveLength(3);
});

test('the curl line that a first start prints works as it is', async () => {
  await using millrace = await startMillrace(EMBEDDED);
  expect(execSync(/^curl .*$/m.exec(millrace.stdout)[0], { encoding: 'utf8', stdio: 'pipe' })).toMatch(
    /^HTTP\/1.1 200/,
  );
  expect(await endedExecutions(millrace)).toMatchObject([{ status: 'success' }]);
});

describe('events', () => {
  const millrace = sharedInstance(EMBEDDED);

  async function executionOf(change) {
    await send(millrace(), { ...CREATED, ...change });
    return (await endedExecutions(millrace()))[0];
  }

  test.each([
    ['appointments', { _event: 'created' }, 'Confirm the appointment'],
    ['appointments', updated('completed'), 'Ask how the visit went'],
    ['appointments', updated('cancelled'), 'Offer another time'],
    ['appointments', { _event: 'deleted' }, 'Offer the slot to the waiting list'],
    ['members', { _event: 'created' }, 'Send the welcome pack'],
    ['members', updated('active'), 'Book the intake visit'],
    ['members', updated('lapsed'), 'Ask about renewing'],
    ['members', { _event: 'deleted' }, 'Archive the records'],
  ])('%s %j opens the task "%s"', async (collection, change, title) => {
    const { status, data } = await executionOf({ collection, ...change });
    const { runData, lastNodeExecuted } = data.resultData;
    expect(status).toBe('success');
    expect(runData[lastNodeExecuted][0].data.main[0]).toMatchObject([
      { json: { title, source: `${collection}/a1`, contact: 'ada@example.com' } },
    ]);
  });

  test('an update to anything but the status opens no task', async () => {
    const { status, data } = await executionOf({ _event: 'updated', _diff: { notes: { old: '', new: 'Late' } } });
    expect(status).toBe('success');
    expect(JSON.stringify(data.resultData.runData)).not.toContain('"title"');
  });

  test('an unknown collection fails the execution, by name', async () => {
    const { status, data } = await executionOf({ collection: 'invoices' });
    expect([status, data.resultData.error.message]).toEqual(['error', 'No workflow handles the collection "invoices"']);
  });
});
