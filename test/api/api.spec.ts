import { expect, test } from '@jest/globals';
import { runCheck } from '../harness/check.ts';
import { EMBEDDED, startMillrace } from '../harness/instance.ts';

test.each([
  ['embedded', EMBEDDED],
  ['on a cluster with two gateways', ['cluster', '--gateways', '2']],
])('the public API answers as its clients expect, %s', async (_mode, args) => {
  await using millrace = await startMillrace(args);
  expect(await runCheck('api/run.mjs', millrace.api)).toMatch(/^api: [1-9]\d* passed, 0 failed$/m);
});
