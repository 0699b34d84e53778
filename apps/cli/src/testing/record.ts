import { existsSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { PreparedWorkflow } from '@millrace/catalog';
import type { PreparedNode } from '@millrace/node-kit';
import type { Mock } from '@millrace/rehearsal';
import { isObject, type Json, type JsonObject, messageOf } from '@millrace/workflow';
import { stringify } from 'yaml';
import { type Execution, type Job, type NodeRun, readExecution, runsOf } from '../executions/execution.ts';
import { portableId } from '../files/references.ts';
import { isFolder } from '../files/text.ts';
import { readWorkflowFile, stemOf, workflowFilesAt } from '../files/workflow-files.ts';
import { Project } from '../local/project.ts';
import { connect, type ServerOptions } from '../remote/server.ts';
import { indented, remark, say } from '../terminal.ts';
import { readTests } from './format.ts';
import { callsBy, perform, shortfallsOf, type Studio } from './perform.ts';

const SECRET_HEADER = /auth|cookie|token|secret|key|signature/i;

function fileOf({ workflowId, workflowData }: Execution, paths: string[]): string {
  const workflows = workflowFilesAt(paths).flatMap((file) => readWorkflowFile(file).workflows);
  const found =
    workflows.find(({ id }) => id && portableId(id) === workflowId) ??
    workflows.find(({ name }) => name === workflowData.name);
  if (!found) throw new Error(`The workflow "${workflowData.name}" is not in ${paths.join(', ')}. Pull it first`);
  return found.file;
}

/** A test goes into git, so logins and cookies stay out. */
function withoutSecrets(json: JsonObject): JsonObject {
  if (!isObject(json.headers)) return json;
  const headers = Object.entries(json.headers).map(([name, value]) => [
    name,
    SECRET_HEADER.test(name) ? '[redacted]' : value,
  ]);
  return { ...json, headers: Object.fromEntries(headers) as JsonObject };
}

function inputCount(job: Job, { source: [from] }: NodeRun): number {
  const sender = from && job.data.resultData.runData[from.previousNode]?.[from.previousNodeRun];
  return sender?.data?.main[from!.previousNodeOutput]?.length ?? 1;
}

/** One for each call of the run, which is one for each item. */
function mocksOf(job: Job, run: NodeRun, { node, traits }: PreparedNode): Mock[] {
  if (run.error) return [{ error: run.error.message }];
  const isOnce = node.executeOnce || traits.failsAsOneItem || traits.takesRequest;
  const mocks = Array.from({ length: isOnce ? 1 : inputCount(job, run) }, (): Mock => ({ items: [] }));
  for (const [output, items] of run.data!.main.entries()) {
    for (const { json, pairedItem } of items) {
      const mock = mocks[[pairedItem].flat()[0]?.item ?? 0] ?? mocks[0]!;
      // An item that is only an error goes to the error output by itself.
      const isError = output >= (traits.outputs ?? 1);
      mock.items!.push(isError ? { error: json.error ?? 'It failed' } : withoutSecrets(json));
      if (output > 0 && !isError) mock.output = output;
    }
  }
  return mocks;
}

function mocksFor(root: Job, workflows: PreparedWorkflow[]): Record<string, Mock[]> {
  const mocks: Record<string, Mock[]> = {};
  const visit = (job: Job): void => {
    const workflow =
      job === root
        ? workflows[0]
        : (workflows.find(({ snapshot }) => portableId(snapshot.workflowId) === job.workflowId) ??
          workflows.find(({ snapshot }) => snapshot.name === job.workflowName));
    for (const [name, run] of runsOf(job)) {
      const prepared = workflow?.graph.has(name) ? workflow.node(name) : undefined;
      if (!prepared || prepared.node.disabled || !(prepared.traits.effect || prepared.traits.takesRequest)) continue;
      const isShared = workflows.some((other) => other !== workflow && other.graph.has(name));
      (mocks[isShared ? `${workflow!.snapshot.name}/${name}` : name] ??= []).push(...mocksOf(job, run, prepared));
    }
    job.jobs.forEach(visit);
  };
  visit(root);
  return mocks;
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

  // A journal has the answers to calls, and not the calls, so those are taken from a first run of the test.
  const shortfalls = await perform(readTests(file)[0]!, studio).then(
    (performed) => {
      const made = Object.keys(mocks).map((name) => [
        name,
        callsBy(performed.calls, name).map(({ headers: _headers, query, ...call }) =>
          'url' in call ? call : { ...call, query },
        ),
      ]);
      if (made.length > 0) expect.calls = Object.fromEntries(made) as JsonObject;
      save();
      return shortfallsOf(readTests(file)[0]!.expect, performed);
    },
    (error: unknown) => [messageOf(error)],
  );
  if (shortfalls.length === 0) return 0;
  remark(
    'The test does not pass yet. The workflow has changed since, or depends on chance, the exact time, files or static data:',
  );
  for (const shortfall of shortfalls) remark(indented(shortfall, 2));
  return 1;
}
