import type { PreparedWorkflow } from '@millrace/catalog';
import { type Mocked, Mocks, rehearse, type Stage, type Transcript } from '@millrace/rehearsal';
import type { JsonObject } from '@millrace/workflow';
import { Project } from '../local/project.ts';
import { cueFor } from '../local/start.ts';
import { differenceOf } from './difference.ts';
import type { Expectation, Test } from './format.ts';

export type Studio = Pick<Stage, 'config' | 'nodeTypes' | 'sandbox'>;

/** Waits take no time, so a loop that polls for ever must be ended by a count. */
export const TEST_LIMITS = { maxNodeRuns: 20_000, maxDetachedJobs: 20_000, fileFolders: [] };

export interface Performed {
  transcript: Transcript;
  calls: Mocked[];
}

const means = (name: string, workflow: string, node: string): boolean =>
  name === node || name === `${workflow}/${node}`;

function requireNodes({ mocks = {}, expect: { nodes = {}, calls = {} } }: Test, workflows: PreparedWorkflow[]): void {
  for (const name of [mocks, nodes, calls].flatMap((each) => Object.keys(each))) {
    const isKnown = workflows.some(({ snapshot }) =>
      snapshot.nodes.some((node) => means(name, snapshot.name, node.name)),
    );
    if (!isKnown)
      throw new Error(`The test names the node "${name}", which is neither in the workflow nor in one that it calls`);
  }
}

export async function perform(test: Test, studio: Studio): Promise<Performed> {
  const { trigger, triggerOutput: output, input, files, now, variables = {}, credentials, staticData } = test;
  const project = new Project(test.workflow, test.workflows, credentials);
  const mocks = new Mocks(new Map(Object.entries(test.mocks ?? {})), now ?? Date.now());
  const transcript = await rehearse(
    {
      ...studio,
      director: mocks,
      variables,
      credentials,
      workflow: (id) => project.workflow(id),
      staticData: staticData && new Map([[project.main.snapshot.workflowId, staticData]]),
    },
    { ...cueFor(project, { trigger, input, files, output }), wait: (waitpoint) => mocks.wait(waitpoint) },
  );
  requireNodes(test, [...project.reachable(), ...transcript.workflows.values()]);
  return { transcript, calls: mocks.calls };
}

function itemsFrom({ runs }: Transcript, name: string): JsonObject[] {
  const own = runs.filter(({ workflow, node }) => means(name, workflow.snapshot.name, node));
  return own.flatMap(({ outputs }) => outputs.flat().map(({ json }) => json));
}

export function callsBy(calls: Mocked[], name: string): JsonObject[] {
  return calls.filter(({ workflow, node }) => means(name, workflow, node)).map(({ call }) => call);
}

/** Each way in which a performance falls short of its expectation, for people to read. */
export function shortfallsOf(expect: Expectation, { transcript, calls }: Performed): string[] {
  const { error, output, response, nodes = {} } = expect;
  const { status = error === undefined ? 'success' : 'error' } = expect;
  const end =
    transcript.end!.status === 'success' ? (transcript.detachedFailures[0] ?? transcript.end!) : transcript.end!;
  const cause = end.error ? `${end.error.node ? ` at "${end.error.node}"` : ''}: ${end.error.message}` : '';
  if (end.status !== status) return [`Expected the status ${status}, and it ended in ${end.status}${cause}`];
  if (error !== undefined && !end.error?.message.includes(error))
    return [`Expected an error with "${error}", and got one${cause}`];

  const comparisons: [string, unknown, unknown][] = [
    ['The output', output, transcript.output],
    ['The response', response, transcript.response],
    ...Object.entries(nodes).map(([name, items]): [string, unknown, unknown] => [
      `The items of "${name}"`,
      items,
      itemsFrom(transcript, name),
    ]),
    ...Object.entries(expect.calls ?? {}).map(([name, made]): [string, unknown, unknown] => [
      `The calls of "${name}"`,
      made,
      callsBy(calls, name),
    ]),
  ];
  return comparisons.flatMap(([subject, expected, actual]) => {
    const difference = expected === undefined ? undefined : differenceOf(expected, actual);
    return difference === undefined ? [] : `${subject} (- expected, + actual):\n${difference}`;
  });
}
