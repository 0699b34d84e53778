import { isDeepStrictEqual } from 'node:util';
import type { StaticData } from '@millrace/engine';
import { scopesOf } from '@millrace/journal';
import { type JsonObject, NodeError, NotLoaded, whenLoaded } from '@millrace/workflow';
import { requireShallow } from './nesting.ts';
import type { Frame, StepState } from './step-state.ts';

/** Characters of JSON in one scope. */
const LARGEST_SCOPE = 4 * 1024 * 1024;

async function load(step: StepState, { job, workflow }: Frame): Promise<void> {
  const values = await step.services.storage.staticData.read(workflow.snapshot.workflowId);
  const stamp = values.reduce((highest, value) => Math.max(highest, value.stamp), 0);
  job.staticData ??= step.journal.add({ kind: 'staticData', scopes: scopesOf(values), changed: {}, stamp });
}

/** A job reads the store once, when it first asks. */
function viewOf(step: StepState, frame: Frame): StaticData {
  if (frame.job.staticData === undefined) throw new NotLoaded(load(step, frame));
  return step.journal.get('staticData', frame.job.staticData);
}

export function readStaticData(step: StepState, frame: Frame, scope: string): JsonObject {
  return viewOf(step, frame).scopes[scope] ?? {};
}

export function writeStaticData(step: StepState, frame: Frame, scope: string, data: JsonObject): void {
  requireShallow(data, 'The static data');
  const view = viewOf(step, frame);
  const before = view.scopes[scope] ?? {};
  const keys = Object.keys({ ...before, ...data }).filter((key) => !isDeepStrictEqual(before[key], data[key]));
  if (keys.length === 0) return;
  if (JSON.stringify(data).length > LARGEST_SCOPE) {
    throw new NodeError(`Static data is limited to ${LARGEST_SCOPE / 1024 / 1024} MiB of JSON`);
  }
  const changes = {
    scopes: { ...view.scopes, [scope]: data },
    changed: { ...view.changed, [scope]: [...new Set([...(view.changed[scope] ?? []), ...keys])] },
  };
  // A loop that changes it in every turn leaves one entry in each record. What was read stays, for a replay.
  const isChanged = Object.keys(view.changed).length > 0;
  if (isChanged && step.journal.isNew(frame.job.staticData!)) Object.assign(view, changes);
  else frame.job.staticData = step.journal.add({ ...view, ...changes });
}

/** At a job's end, however it ends. Only the keys that it changed are saved. */
export async function saveStaticData(step: StepState, frame: Frame): Promise<void> {
  if (frame.job.staticData === undefined || step.previous.origin.isTest) return;
  const view = await whenLoaded(() => viewOf(step, frame));
  const { workflowId } = frame.workflow.snapshot;
  const stamp = Math.max(step.now(), view.stamp + 1);
  for (const [scope, keys] of Object.entries(view.changed)) {
    const data = view.scopes[scope]!;
    for (const key of keys) {
      step.addExtra('staticData', {
        workflowId,
        scope,
        key,
        value: Object.hasOwn(data, key) ? data[key] : undefined,
        stamp,
      });
    }
    // The next call of the same workflow must read what this one saved.
    step.mustCommit = true;
  }
  frame.job.staticData = undefined;
}
