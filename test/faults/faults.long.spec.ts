import { test } from '@jest/globals';
import { expectToSurvive, kill, signal } from './audit.ts';

const SELDOM = ['--every', '8', '--seconds', '30'];

test.each(['worker-1', 'orchestrator-1', 'gateway-1'])('no event is lost while the only %s is killed', (member) =>
  expectToSurvive(kill(member), ['--every', '4'], ['cluster']),
);

test.each(['nats-1', 'mongo-1'])('no event is lost while %s is killed', (member) =>
  expectToSurvive(kill(member), SELDOM),
);

test('no event is lost while NATS loses everything', () =>
  expectToSurvive(`${signal('STOP', 'nats-1')} && rm -rf nats/* && ${kill('nats-1')}`, SELDOM));

test('no event is lost while a worker is replaced gracefully', () =>
  expectToSurvive(signal('TERM', 'worker-1'), ['--every', '4']));

test('no event is lost while a worker freezes for longer than its leases last', () =>
  expectToSurvive(`${signal('STOP', 'worker-1')} && sleep 12 && ${signal('CONT', 'worker-1')}`, ['--late', '5']));
