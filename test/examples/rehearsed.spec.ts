import { expect, test } from '@jest/globals';
import { Instance, ROOT } from '../harness/instance.ts';

test.each([
  ['pass their tests', ['test', 'examples'], '21 passed'],
  ['give the linter nothing to find', ['lint', '--strict', 'examples'], '0 errors and 0 warnings in 8 files'],
])('the examples %s', async (_rule, args, summary) => {
  await using millrace = await Instance.prepare();
  expect(`${await millrace.run(args, { cwd: ROOT })}\n${millrace.stdout}`).toMatch(
    new RegExp(`^exit code 0.*${summary}`, 's'),
  );
});
