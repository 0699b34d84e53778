import { test } from '@jest/globals';
import { expectToSurvive, kill, signal } from './audit.ts';

const SELDOM = ['--every', '8', '--seconds', '30'];

test.each(['worker-1', 'orchestrator-1'])('no event is lost while the only %s is killed', (member) =>
  expectToSurvive(kill(member), ['--every', '4'], ['cluster']),
);

test('no event is lost while one of two gateways is killed every 4 s', () =>
  expectToSurvive(kill('gateway-1'), ['--every', '4'], ['cluster', '--gateways', '2']));

// Nothing is accepted while the only gateway or the database starts again, and the check wants a quarter accepted.
test.each(['gateway-1', 'nats-1', 'mongo-1'])('no event is lost while %s is killed', (member) =>
  expectToSurvive(kill(member), SELDOM),
);

test('no event is lost while NATS loses everything', () =>
  expectToSurvive(`${signal('STOP', 'nats-1')} && rm -rf nats/* && ${kill('nats-1')}`, SELDOM));

const freeze = (member: string, seconds: number) =>
  `${signal('STOP', member)} && sleep ${seconds} && ${signal('CONT', member)}`;

test('no event is lost while a worker freezes for longer than its leases last', () =>
  expectToSurvive(freeze('worker-1', 14), ['--late', '5']));

test('no event is lost while each other kind of process freezes', () => {
  const members = ['orchestrator-1', 'nats-1', 'mongo-1', 'gateway-1'];
  return expectToSurvive(members.map((member) => freeze(member, 6)).join(' && sleep 2 && '), [
    '--seconds',
    '36',
    '--every',
    '4',
    '--late',
    '5',
    '--rate',
    '50',
  ]);
});
