import { existsSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Mock } from '@millrace/rehearsal';
import { type Json, type JsonObject, messageOf } from '@millrace/workflow';
import { stringify } from 'yaml';
import { type Execution, type NodeRun, readExecution, runsOf } from '../executions/execution.ts';
import { portableId } from '../files/references.ts';
import { isFolder } from '../files/text.ts';
import { readWorkflowFile, stemOf, workflowFilesAt } from '../files/workflow-files.ts';
import { Project } from '../local/project.ts';
import { connect, type ServerOptions } from '../remote/server.ts';
import { indented, remark, say } from '../terminal.ts';
import { agreedPart } from './difference.ts';
import { readTests } from './format.ts';
import { callsBy, perform, type Performed, shortfallsOf, type Studio } from './perform.ts';
import { mocksFor, withoutSecrets } from './recorded-mocks.ts';

function fileOf({ workflowId, workflowData }: Execution, paths: string[]): string {
  const workflows = workflowFilesAt(paths).flatMap((file) => readWorkflowFile(file).workflows);
  const found =
    workflows.find(({ id }) => id && portableId(id) === workflowId) ??
    workflows.find(({ name }) => name === workflowData.name);
  if (!found) throw new Error(`The workflow "${workflowData.name}" is not in ${paths.join(', ')}. Pull it first`);
  return found.file;
}

/** A request's headers are mostly defaults, and its query is in its URL. */
function callsIn({ calls }: Performed, mocks: Record<string, Mock[]>): JsonObject {
  const brief = (call: JsonObject): JsonObject => {
    const { headers: _headers, query: _query, ...rest } = call;
    return 'url' in call ? rest : call;
  };
  return Object.fromEntries(Object.keys(mocks).map((name) => [name, callsBy(calls, name).map(brief)]));
}

/** Writes a test that does what the execution did, beside the workflow's file, and tries it. */
export async function record(id: string, paths: string[], options: ServerOptions, studio: Studio): Promise<number> {
  const server = connect(options);
  const execution = await readExecution(server, id);
  const { status, startedAt, jobs } = execution;
  if (status !== 'success' && status !== 'error')
    throw new Error(`The execution is ${status}. Record one that has succeeded or failed`);
  const workflow = fileOf(execution, paths);
  const file = join(dirname(workflow), `${stemOf(workflow)}-${id}.test.yaml`);
  if (existsSync(file)) throw new Error(`${file} is there already`);

  const folder = paths.length === 1 && isFolder(paths[0]!) ? paths[0]! : undefined;
  const workflows = new Project(workflow, folder, []).reachable();
  const runs = runsOf(jobs[0]);
  const [trigger, start] = runs[0]!;
  const triggerOutput = Math.max(
    0,
    start.data!.main.findIndex((items) => items.length > 0),
  );
  const itemsOf = ({ data }: NodeRun): JsonObject[] =>
    (data?.main.find((items) => items.length > 0) ?? []).map(({ json }) => withoutSecrets(json));
  const used = JSON.stringify(workflows.map(({ snapshot }) => snapshot.nodes));
  const variables = used.includes('$vars')
    ? (await server.all<{ key: string; value: string }>('/variables')).filter(({ key }) => used.includes(key))
    : [];
  const mocks = mocksFor(jobs[0], workflows);
  const expect: Record<string, Json> = execution.data.resultData.error
    ? { error: execution.data.resultData.error.message }
    : { output: itemsOf(runs.at(-1)![1]) };
  const test = {
    name: `Execution ${id}`,
    workflow: basename(workflow),
    workflows: folder && workflows.length > 1 ? relative(dirname(file), folder) || undefined : undefined,
    trigger,
    triggerOutput: triggerOutput || undefined,
    now: startedAt,
    variables: variables.length > 0 ? Object.fromEntries(variables.map(({ key, value }) => [key, value])) : undefined,
    input: itemsOf(start),
    mocks: Object.keys(mocks).length > 0 ? mocks : undefined,
    expect,
  };
  const save = (): void => writeFileSync(file, stringify(test, { aliasDuplicateObjects: false }));
  save();
  say(file);

  const shortfalls: string[] = [];
  const byChance = new Set<string>();
  try {
    // A journal has the answers to calls, and not the calls, so those are taken from the test's own runs.
    const [first, second] = [await perform(readTests(file)[0]!, studio), await perform(readTests(file)[0]!, studio)];
    if (test.mocks) expect.calls = agreedPart(callsIn(first, test.mocks), callsIn(second, test.mocks), byChance);
    const isUnchanged = execution.workflowData.nodes.every(({ name, parameters }) => {
      const { graph } = workflows[0]!;
      return graph.has(name) && isDeepStrictEqual(graph.node(name).parameters, parameters);
    });
    if (expect.output && isUnchanged) expect.output = agreedPart(expect.output, first.transcript.output, byChance);
    save();
    shortfalls.push(...shortfallsOf(readTests(file)[0]!.expect, first));
  } catch (error) {
    shortfalls.push(messageOf(error));
  }
  if (byChance.size > 0)
    remark(`These fields do not come out the same again, and are not checked: ${[...byChance].join(', ')}`);
  if (shortfalls.length === 0) return 0;
  remark('The test does not pass yet. The workflow has changed since, or depends on chance, files or static data:');
  for (const shortfall of shortfalls) remark(indented(shortfall, 2));
  return 1;
}
