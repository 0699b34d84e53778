import type { PreparedWorkflow } from '@millrace/catalog';
import {
  advance,
  beginAttempt,
  deadlineFrom,
  describeRun,
  type Failure,
  type Job,
  newJob,
  pendingIndexes,
  resultOf,
  runIndexOf,
  type Settlement,
  settleFailure,
  settleResults,
  unreturnedRuns,
  warn,
} from '@millrace/engine';
import { detachedDepth, executionOf } from '@millrace/journal';
import type { Call, PreparedNode } from '@millrace/node-kit';
import { type Item, NodeError, onErrorOf, relink } from '@millrace/workflow';
import { requireShallowItems } from './nesting.ts';
import { reopenCall } from './reopening.ts';
import type { Frame, StepState, Turn } from './step-state.ts';

const MOST_DETACHED_PER_STEP = 100;
/** A journal's id grows with each level. */
const MOST_DETACHED_LEVELS = 50;

async function calleeOf(step: StepState, caller: PreparedWorkflow, { workflow }: Call): Promise<PreparedWorkflow> {
  const { catalog } = step.services;
  if ('definition' in workflow) return catalog.keep(catalog.prepare({ ...caller.snapshot, ...workflow.definition }));
  const callee = await (step.previous.origin.isTest ? catalog.draft(workflow.id) : catalog.live(workflow.id));
  if (!callee) throw new NodeError(`There is no workflow with the id "${workflow.id}" to call, or it is archived`);
  return callee;
}

function entranceOf(callee: PreparedWorkflow): PreparedNode {
  const { name } = callee.snapshot;
  const trigger = callee.triggers('call')[0] ?? callee.triggers('manual')[0];
  if (!trigger) throw new NodeError(`The workflow "${name}" has no Execute Workflow Trigger, so it cannot be called`);
  if (trigger.problems[0])
    throw new NodeError(`The trigger of the workflow "${name}" cannot run: ${trigger.problems[0]}`);
  return trigger;
}

function received({ type, parameters, node }: PreparedNode, items: Item[]): Item[] {
  const trigger = type?.trigger;
  return (trigger?.on === 'call' ? trigger.receive(items, parameters, node.typeVersion) : items).map(relink);
}

/** The pending items that a call stands for. */
function indexesOf({ attempt, inputs }: Turn, count: number | undefined): number[] {
  return pendingIndexes(attempt, inputs[0]!.length, count);
}

/** A caller that does not wait goes on with what it sent. */
function passOn(step: StepState, turn: Turn, { items }: Call): Promise<Settlement> {
  const passed = indexesOf(turn, items.length).map((index, at) => relink(items[at]!, index));
  return settleResults(step.journal, turn, { outputs: [passed], failures: [] }, { done: passed.length });
}

async function requireRoom({ cursor, journal, services }: StepState, { detached }: Call): Promise<void> {
  const { maxCallDepth, maxDetachedJobs } = services.config;
  if (cursor.jobs.length > maxCallDepth) {
    throw new NodeError(`Sub-workflow calls are nested more than ${maxCallDepth} deep (MILLRACE_MAX_CALL_DEPTH)`);
  }
  const depth = detached ? detachedDepth(journal.id) : 0;
  if (depth >= MOST_DETACHED_LEVELS) {
    throw new NodeError(`Calls that nobody waits for are nested more than ${MOST_DETACHED_LEVELS} deep`);
  }
  // The limits on items and node runs bound the first level. Below it, jobs multiply.
  if (depth > 0 && (await services.storage.counters.add(`${executionOf(journal.id)}/detached`, 1)) > maxDetachedJobs) {
    throw new NodeError(
      `Jobs that nobody waits for have started more than ${maxDetachedJobs} others (MILLRACE_MAX_DETACHED_JOBS)`,
    );
  }
}

/** Starts a sub-workflow. A nested job goes on top of the cursor, and its caller is settled when it ends. */
export async function startCall(step: StepState, turn: Turn, call: Call): Promise<Settlement | undefined> {
  const { cursor, journal } = step;
  requireShallowItems(call.items, turn.inputs[0]!);
  await requireRoom(step, call);
  const callee = await calleeOf(step, turn.workflow, call);
  if ('id' in call.workflow && !callee.allowsCaller(turn.workflow.snapshot.workflowId)) {
    const refusal = `The workflow "${callee.snapshot.name}" does not allow calls from this one`;
    if (!call.detached) throw new NodeError(refusal, { description: 'Change its callerPolicy setting.' });
    warn(turn.attempt, `${refusal}, so it was not started`);
    return passOn(step, turn, call);
  }
  const entrance = entranceOf(callee);
  const items = received(entrance, call.items);

  const now = step.now();
  const trigger = entrance.node.name;
  const { failedCall } = turn.attempt;
  turn.attempt.failedCall = undefined;
  const goesOn =
    failedCall && !call.detached && (await reopenCall(failedCall, callee, items, journal, step.services.catalog));
  const started = {
    job: goesOn ? failedCall.id : ++cursor.jobsStarted,
    snapshot: callee.id,
    workflowId: callee.snapshot.workflowId,
  };
  const caller = { job: turn.job.id, node: turn.node.name, run: runIndexOf(turn.job, turn.node.name) };
  step.report.calledWorkflows.push(started.workflowId);
  step.jobEvents.push({ kind: 'start', ...started, caller, at: now, detached: call.detached || undefined });

  if (call.detached) {
    if (step.addExtra('detached', { ...started, trigger, items }) >= MOST_DETACHED_PER_STEP) step.mustCommit = true;
    return passOn(step, turn, call);
  }

  turn.attempt.calling = items.length;
  if (goesOn) return void cursor.jobs.push(failedCall);
  const job: Job = {
    ...newJob(started.job, callee.id, trigger),
    startedAt: now,
    deadline: deadlineFrom(now, callee.settings),
  };
  const run = describeRun(job, beginAttempt({ node: trigger, sources: [] }), now, [items]);
  advance(job, callee.plan, journal, journal.add(run), run);
  cursor.jobs.push(job);
  return undefined;
}

/** Settles a call whose job has succeeded. */
export async function returnFromCall(step: StepState, turn: Turn, callee: Frame): Promise<Settlement> {
  const indexes = indexesOf(turn, turn.attempt.calling);
  const { type, parameters, node } = callee.workflow.node(callee.job.trigger);
  const allRuns = type?.trigger?.on === 'call' && type.trigger.returnsAllRuns(parameters, node.typeVersion);
  const outputs = await resultOf(callee.job, step.journal, allRuns, indexes);
  const loss = allRuns ? undefined : await unreturnedRuns(callee.job, step.journal);
  if (loss) warn(turn.attempt, loss);
  return settleResults(step.journal, turn, { outputs, failures: [] }, { done: indexes.length });
}

/** Settles a call that failed. When each item has its own call and the node continues, so do the later calls. */
export async function failCall(step: StepState, turn: Turn, cause: Failure): Promise<Settlement> {
  const { message, description, origin } = cause;
  const itemIndex = indexesOf(turn, 1)[0] ?? 0;
  const failure = { message, description, origin, itemIndex };
  if (turn.traits.failsAsOneItem || onErrorOf(turn.node) === 'stopWorkflow') return settleFailure(turn, failure, true);
  return settleResults(step.journal, turn, { outputs: [], failures: [failure] }, { done: 1 });
}
