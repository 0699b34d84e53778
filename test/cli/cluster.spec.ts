import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { CREATED, endedExecutions, expectExampleToRun, send } from '../examples/clinic-events.ts';
import { startMillrace } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { until } from '../lib/api.mjs';

const MEMBERS = ['gateway-1', 'mongo-1', 'nats-1', 'orchestrator-1', 'worker-1'];

const pidsOf = (millrace) => Promise.all(MEMBERS.map((member) => millrace.pid(member)));
/** An orphan that has ended stays listed, as `Z`, until something collects it. */
const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout);

describe('a running cluster', () => {
  const millrace = sharedInstance(['cluster', '--gateways', '2', '--workers', '2']);

  test('has a pid file for each process, counting from 1', async () => {
    const members = [...MEMBERS, 'gateway-2', 'worker-2'].sort();
    expect(readdirSync(millrace().file('run')).sort()).toEqual(members.map((member) => `${member}.pid`));
    const pids = await Promise.all(members.map((member) => millrace().pid(member)));
    expect(new Set(pids.filter(isRunning)).size).toBe(members.length);
  });

  test('shows every service on one metrics port', async () => {
    const labels = (await millrace().metrics()).match(/(?<=^process_resident_memory_bytes\{).*(?=\})/gm);
    expect(new Set(labels).size).toBe(5);
  });

  test('does not collide with another', async () => {
    await using other = await startMillrace(['cluster']);
    await expectExampleToRun(other);
    expect(await millrace().api.executions({})).toEqual([]);
  });

  test.each(MEMBERS)('starts a dead %s again within 2 s', async (member) => {
    const dead = await millrace().pid(member);
    process.kill(dead, 'SIGKILL');
    await until(`a new ${member}`, 2, async () => (await millrace().pid(member)) !== dead);
    expect(isRunning(await millrace().pid(member))).toBe(true);
  });

  test('runs events after all those deaths', async () => {
    await until('accepted', 60, () =>
      send(millrace(), CREATED).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    expect((await endedExecutions(millrace()))[0].status).toBe('success');
  });
});

test('SIGTERM stops every process, and the next start has the same data', async () => {
  await using millrace = await startMillrace(['cluster']);
  await expectExampleToRun(millrace);
  const pids = await pidsOf(millrace);
  expect(await millrace.stop()).toBe('exit code 0');
  expect(millrace.stderr.replace(/^{"level":"info".*\n/gm, '')).toBe('');
  expect(pids.filter(isRunning)).toEqual([]);
  expect(readdirSync(millrace.file('run'))).toEqual([]);
  await millrace.start(['cluster']);
  expect(await endedExecutions(millrace)).toMatchObject([{ status: 'success' }]);
});

test('no process outlives a supervisor that is killed', async () => {
  await using millrace = await startMillrace(['cluster']);
  const pids = await pidsOf(millrace);
  await millrace.child.kill();
  await until('all have ended', 30, () => !pids.some(isRunning));
  await millrace.start(['cluster']);
  await expectExampleToRun(millrace);
});
