import { expect, test } from '@jest/globals';
import { Client, outputOf } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { node, set } from '../harness/workflows.ts';

const instance = sharedInstance(EMBEDDED);
const nested = (levels: number) => `Array.from({ length: ${levels} }).reduce((inner) => ({ inner }), {})`;
const code = (jsCode: string, settings = {}) => node('Deep', 'code', 2, { jsCode }, settings);

async function run(nodes, status: string) {
  const client = new Client(instance().url);
  const { id } = await (await client.publish(nodes)).send();
  return client.reaches(id, status);
}

test.each([
  ['a Code result', code(`return [{ json: ${nested(9000)} }];`)],
  ['an expression', set('Deep', `={{ ${nested(1500)} }}`, 'object')],
  ['static data', code(`$getWorkflowStaticData('global').v = ${nested(1500)}; return [];`)],
])('%s that is nested absurdly deep fails its node', async (_, deep) => {
  const { error } = (await run([deep], 'error')).data.resultData;
  expect(error).toMatchObject({ node: { name: 'Deep' }, message: expect.stringContaining('1000 levels deep') });
});

test("the node's settings apply to that failure", async () => {
  const deep = code(`return [{ json: ${nested(9000)} }];`, { onError: 'continueRegularOutput' });
  expect(outputOf(await run([deep], 'success'), 'Deep')).toEqual([{ error: expect.stringContaining('levels deep') }]);
});
