import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Client, eventually } from '../harness/client.ts';
import { EMBEDDED, ROOT } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';

const instance = sharedInstance(EMBEDDED);

/** Runs a conformance case, and gives each warning after the name of its node. */
async function warningsOf(name: string): Promise<string[]> {
  const testCase = JSON.parse(await readFile(join(ROOT, 'test/conformance/cases', `${name}.json`), 'utf8'));
  const values = await instance().api.deploy(testCase);
  const client = new Client(instance().url);
  const { id } = await client.post(`/webhook/${values['@@PATH@@']}`, testCase.requests[0].json);
  await eventually(async () => (await client.execution(id)).stoppedAt);
  const { runData } = (await client.execution(id)).data.resultData;
  return Object.entries(runData).flatMap(([node, runs]) =>
    runs.flatMap(({ warnings }) => warnings?.map(({ message }) => `${node}: ${message}`) ?? []),
  );
}

test.each([
  ['loops/filter-ends-loop', /^Keep: The loop "Loop" ended .* not processed/],
  ['loops/merge-pairs-across-turns', /^Merge: The inputs come from different turns of the loop "Loop"/],
  ['order/choose-branch-needs-both', /did not run, because input \d got nothing/],
  ['order/choose-branch-holds-later-merge', /"Merge" did not run, because a node before it still waits/],
  ['order/v0-empty-first-input', /"Merge" dropped its other inputs/],
  ['settings/continue-whole-node-failure', /^Sort: The node failed, and passed its input on unchanged/],
  ['linking/code-same-count', /goes by position through/],
  ['linking/merge-other-side', /came by a way that does not pass/],
  ['subworkflows/last-node-ran-twice', /ran 2 times, and only its last run is returned/],
  ['subworkflows/caller-policy-no-wait', /^Call: .* so it was not started/],
])('%s leaves a warning', async (name, warning) => {
  expect(await warningsOf(name)).toContainEqual(expect.stringMatching(warning));
});

test.each([
  'loops/batches',
  'loops/merge-inside',
  'loops/merge-with-outside-input',
  'loops/nested-reset-on-done',
  'loops/nested-v1-reset',
  'linking/code-explicit-paired-item',
  'linking/merge-append',
  'order/merge-one-input-missing',
  'subworkflows/child-ends-on-loop',
])('%s leaves none', async (name) => {
  expect(await warningsOf(name)).toEqual([]);
});
