import { expect, test } from '@jest/globals';
import { CLUSTER, startMillrace } from '../harness/instance.ts';
import { audit, expectToSurvive, kill } from './audit.ts';

test('without a fault, no effect repeats', async () => {
  await using millrace = await startMillrace(CLUSTER);
  const report = await audit(millrace, undefined, ['--seconds', '5']);
  expect(report).toMatchObject({ lost: 0, repeatedInFlight: 0, repeatedFinished: 0, acknowledged: report.sent });
});

test.each(['worker-1', 'orchestrator-1'])('no event is lost while %s is killed every 4 s', (member) =>
  expectToSurvive(kill(member), ['--every', '4']),
);
