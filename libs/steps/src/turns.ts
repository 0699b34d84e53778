import {
  type Attempt,
  droppedInputs,
  type Failure,
  inferLinks,
  inputsOf,
  lacksFirstInput,
  mixedTurns,
  nearestDeadline,
  outputsOf,
  scriptOf,
  type Settlement,
  settleFailure,
  settleResults,
  standInFor,
  warn,
} from '@millrace/engine';
import type { Waitpoint } from '@millrace/journal';
import { type NodeResult, toNodeError } from '@millrace/node-kit';
import { type Item, type JsonObject, type NodeError, relink, whenLoaded } from '@millrace/workflow';
import { answerFromNode } from './answers.ts';
import { failCall, startCall } from './calls.ts';
import { Context } from './context.ts';
import { requireShallowItems } from './nesting.ts';
import type { Frame, StepState, Turn } from './step-state.ts';
import { outputsAfterPause, pause } from './waits.ts';

/** The most that `AbortSignal.timeout` takes. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
/** Every step without a deadline shares this. A real signal would search all their listeners whenever one is added. */
export const NEVER: AbortSignal = Object.assign(new AbortController().signal, {
  addEventListener() {},
  removeEventListener() {},
});

/** What one go at a node came to. Nothing means that the step just goes on with the cursor as it is. */
export type Outcome = (Settlement & { state?: JsonObject }) | { waitpoint: Waitpoint } | undefined;

/** May throw `NotLoaded`. */
export function turnOf(step: StepState, { job, workflow }: Frame, attempt: Attempt): Turn {
  const prepared = workflow.node(attempt.node);
  const script = scriptOf(job, step.journal);
  const node = script?.skip.includes(attempt.node) ? { ...prepared.node, disabled: true } : prepared.node;
  const allInputs = inputsOf(step.journal, attempt);
  const inputs = node.executeOnce && !node.disabled ? allInputs.map((items) => items.slice(0, 1)) : allInputs;
  const standIn = script && !node.disabled ? standInFor(script, job, step.journal, node.name) : undefined;
  const given = standIn && { source: standIn.source, outputs: outputsOf(standIn, job, workflow.plan, step.journal) };
  const traits = node.disabled || given ? {} : prepared.traits;
  return { job, workflow, attempt, prepared, node, inputs, allInputs, traits, given };
}

function failureOf({ message, details }: NodeError): Failure {
  return { message, ...details };
}

/** A node that a manual run skips might have chosen any of its outputs. */
function passedOn({ node, prepared, workflow, inputs }: Turn): Item[][] {
  const isSkipped = !prepared.node.disabled;
  const last = isSkipped ? (workflow.graph.outgoing(node.name).at(-1)?.output ?? 0) : 0;
  return Array<Item[]>(last + 1).fill(inputs[0]!.map(relink));
}

export type Act = (step: StepState, turn: Turn, signal: AbortSignal) => NodeResult | Promise<NodeResult>;

const runNode: Act = (step, turn, signal) => {
  const { type } = turn.prepared;
  return type?.run ? type.run(new Context(step, turn, signal)) : { outputs: [turn.inputs[0]!.map(relink)] };
};

/** Runs a node once, or what acts in its place, and applies its settings to what it gives. */
export async function takeTurn(step: StepState, turn: Turn, act = runNode): Promise<Outcome> {
  const { attempt, node, prepared, inputs } = turn;
  attempt.startedAt ??= step.now();
  if (turn.given) {
    attempt.givenBy = turn.given.source;
    return { outputs: inferLinks(turn.given.outputs, inputs[0]!.length) };
  }
  if (attempt.try > 1 && attempt.position === 0 && !attempt.paused) step.report.retries++;
  if (inputs.length > 1) {
    const mixed = await whenLoaded(() => mixedTurns(turn.job, step.journal, attempt));
    if (mixed) warn(attempt, mixed);
  }
  if (node.disabled) return { outputs: passedOn(turn) };
  if (lacksFirstInput(turn.workflow.plan, inputs)) {
    warn(attempt, droppedInputs(attempt, turn.allInputs)!);
    return settleResults(step.journal, turn, { outputs: [], failures: [] });
  }
  if (attempt.paused)
    return settleResults(step.journal, turn, { outputs: outputsAfterPause(step, turn), failures: [] });
  // Only a workflow that was never published can get here. No setting lets it go on past such a node.
  if (prepared.problems.length > 0) return { error: { message: prepared.problems.join('. ') } };

  const deadline = nearestDeadline(step.cursor);
  const remaining = Math.ceil(deadline - step.now());
  const signal = remaining > LONGEST_TIMEOUT_MS ? NEVER : AbortSignal.timeout(Math.max(remaining, 0));
  let result: NodeResult;
  try {
    result = await act(step, turn, signal);
    if (!signal.aborted) return await follow(step, turn, result);
  } catch (thrown) {
    const failure = failureOf(toNodeError(thrown));
    if (!signal.aborted)
      return result && 'call' in result ? failCall(step, turn, failure) : settleFailure(turn, failure);
  }
  // An interrupted node leaves no run.
  step.reach(deadline);
  return undefined;
}

async function follow(step: StepState, turn: Turn, result: NodeResult): Promise<Outcome> {
  if (!result) return (turn.job.current = undefined);
  if ('call' in result) return startCall(step, turn, result.call);
  if ('pause' in result) {
    const waitpoint = await pause(step, turn, result.pause);
    return waitpoint ? { waitpoint } : follow(step, turn, { outputs: [turn.inputs[0]!.map(relink)] });
  }
  const { outputs, failures = [], progress, state, reply } = result;
  for (const items of outputs) requireShallowItems(items, turn.inputs[0]!);
  if (reply) answerFromNode(step, turn, reply);
  const failed = failures.map(({ index, error, passTo }) => ({ ...failureOf(error), itemIndex: index, passTo }));
  const settlement = await settleResults(step.journal, turn, { outputs, failures: failed }, progress);
  return state ? { ...settlement, state } : settlement;
}
