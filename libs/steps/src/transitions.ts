import { advance, describeRun, endsScript, type Failure, scriptOf } from '@millrace/engine';
import { type End, endOf, failureReply, type JobStatus, type Next } from '@millrace/journal';
import { whenLoaded } from '@millrace/workflow';
import { answerFromItems } from './answers.ts';
import { failCall, returnFromCall } from './calls.ts';
import { tooManyItems } from './limits.ts';
import { saveStaticData } from './static-data.ts';
import type { Frame, StepState, Turn } from './step-state.ts';
import { type Outcome, turnOf } from './turns.ts';
import { waitUntil } from './waits.ts';

// Each of these moves the cursor, and gives what comes after the step when the step cannot go on.

type Ending = { status: 'success' } | { status: Exclude<JobStatus, 'success'>; error: Failure; node?: string };

export async function applyOutcome(step: StepState, turn: Turn, outcome: Outcome): Promise<Next | undefined> {
  const { job, workflow, attempt, node } = turn;
  const { journal } = step;
  if (!outcome) return undefined;
  if ('waitpoint' in outcome) return outcome.waitpoint;
  if ('againInMs' in outcome)
    return outcome.againInMs > 0
      ? waitUntil(step, step.now() + outcome.againInMs + Math.random() * (outcome.jitterMs ?? 0))
      : undefined;
  if ('error' in outcome) {
    const failed = describeRun(job, attempt, step.now(), [], outcome.error);
    step.report.nodeRan(turn, failed);
    journal.add(failed);
    return endJob(step, turn, { status: 'error', error: outcome.error, node: node.name });
  }
  const error = tooManyItems(outcome.outputs, step.services.config);
  if (error) return applyOutcome(step, turn, { error });
  const run = describeRun(job, attempt, step.now(), outcome.outputs);
  step.report.nodeRan(turn, run);
  advance(job, workflow.plan, journal, journal.add(run), run, outcome.state);
  step.cursor.nodeRuns++;
  for (const items of outcome.outputs) step.itemsMade += items.length;
  const script = scriptOf(job, journal);
  return script && endsScript(script, run) ? endJob(step, turn, { status: 'success' }) : undefined;
}

/** Ends the job at that depth of the cursor, and the jobs that it waits for. */
export async function timeOut(step: StepState, depth: number): Promise<Next | undefined> {
  while (step.cursor.jobs.length - 1 > depth) await leave(step, await step.frame(), 'canceled');
  const frame = await step.frame();
  const message = `The workflow ran for longer than its timeout of ${frame.workflow.settings.executionTimeout} s`;
  return endJob(step, frame, { status: 'canceled', error: { message }, node: frame.job.current?.node });
}

/** Ends the job at the top of the cursor, and hands its result to its caller. */
export async function endJob(step: StepState, frame: Frame, ending: Ending): Promise<Next | undefined> {
  const { job, workflow } = frame;
  if (ending.status !== 'success') {
    step.addExtra('failed', { snapshot: workflow.id, mode: step.modeOf(job), error: ending.error, node: ending.node });
  }
  if (step.cursor.jobs.length === 1) return endJournal(step, frame, ending);

  await leave(step, frame, ending.status);
  const caller = await step.frame();
  const turn = await whenLoaded(() => turnOf(step, caller, caller.job.current!));
  const settling =
    ending.status === 'success'
      ? returnFromCall(step, turn, frame)
      : failCall(step, turn, withOrigin(frame, ending.error, ending.node));
  const settlement = await settling;
  if ('error' in settlement && ending.status !== 'success') turn.attempt.failedCall = job;
  return applyOutcome(step, turn, settlement);
}

function withOrigin({ workflow }: Frame, error: Failure, node: string | undefined): Failure {
  if (error.origin || node === undefined) return error;
  const { name, type, parameters } = workflow.graph.node(node);
  return { ...error, origin: { name, type, parameters } };
}

async function leave(step: StepState, frame: Frame, status: JobStatus): Promise<void> {
  await saveStaticData(step, frame);
  step.jobEvents.push({ kind: 'end', job: frame.job.id, status, at: step.now() });
  step.cursor.jobs.pop();
  step.report.jobEnded(frame, step.cursor.jobs.at(-1)!, status, step.now());
}

async function endJournal(step: StepState, frame: Frame, ending: Ending): Promise<End> {
  const { job, workflow } = frame;
  await saveStaticData(step, frame);
  let end: End;
  if (ending.status === 'success') {
    if (step.request) {
      const { outputs } = await whenLoaded(() => step.journal.get('run', job.lastRun!));
      answerFromItems(step, outputs[0] ?? []);
      step.answer({ status: 200, headers: {} });
    }
    step.cursor.jobs.pop();
    end = { kind: 'end', status: 'success' };
  } else {
    step.answer(failureReply());
    // The job stays in the cursor, before the node that it did not get past. A retry starts there.
    end = endOf(ending.status, ending.error.message, ending.node, ending.error.origin?.name);
  }
  return { ...end, discard: workflow.discards(step.previous.origin, ending.status) };
}
