import { nearestDeadline } from '@millrace/engine';
import { entryRef, LARGEST_HEADER_PART, type Waitpoint } from '@millrace/journal';
import type { Pause } from '@millrace/node-kit';
import { type Item, NodeError, relink } from '@millrace/workflow';
import { answerFromItems } from './answers.ts';
import type { StepState, Turn } from './step-state.ts';

/** A shorter wait leaves the execution `running`, and its request open. */
const SUSPENDS_FROM_MS = 65_000;

export function waitUntil(step: StepState, until: number): Waitpoint {
  const deadline = nearestDeadline(step.cursor);
  const suspended = deadline === Infinity && until - step.now() >= SUSPENDS_FROM_MS;
  return { kind: 'wait', until: Math.ceil(Math.min(until, deadline)), suspended };
}

/** The waitpoint for a node that asks to pause. None when its time has passed. */
export async function pause(step: StepState, turn: Turn, { until, webhook }: Pause): Promise<Waitpoint | undefined> {
  if (webhook && JSON.stringify(webhook).length > LARGEST_HEADER_PART) {
    throw new NodeError(`The parameters for the resume request are larger than ${LARGEST_HEADER_PART / 1024} KiB`);
  }
  const remaining = (until ?? Infinity) - step.now();
  if (remaining <= 0) return undefined;
  turn.attempt.paused = true;
  if (until !== undefined && !webhook && remaining < SUSPENDS_FROM_MS) return waitUntil(step, until);
  answerFromItems(step, turn.inputs[0]!);
  return {
    kind: 'wait',
    until: until && Math.ceil(until),
    suspended: true,
    webhook: webhook && { snapshot: turn.workflow.id, node: turn.node.name, parameters: webhook },
  };
}

/** What a paused node gives: the request that resumed it, linked to its first item, or else its input. */
export function outputsAfterPause({ previous, journal }: StepState, { inputs }: Turn): Item[][] {
  if (previous.madeBy !== 'resume') return [inputs[0]!.map(relink)];
  return [
    journal
      .get('part', entryRef(previous.seq, 0))
      .outputs.flat()
      .map((item) => relink(item, 0)),
  ];
}
