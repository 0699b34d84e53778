import type { PreparedWorkflow } from '@millrace/catalog';
import type { PreparedNode } from '@millrace/node-kit';
import type { Mock } from '@millrace/rehearsal';
import { isObject, type JsonObject } from '@millrace/workflow';
import { type Job, type NodeRun, runsOf } from '../executions/execution.ts';
import { portableId } from '../files/references.ts';

const SECRET_HEADER = /auth|cookie|token|secret|key|signature/i;

/** A test goes into git, so logins and cookies stay out. */
export function withoutSecrets(json: JsonObject): JsonObject {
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

/** What the effects of an execution gave. The first of the workflows is its own. */
export function mocksFor(root: Job, workflows: PreparedWorkflow[]): Record<string, Mock[]> {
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
