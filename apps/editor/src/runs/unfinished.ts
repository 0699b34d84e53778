import type { Outcome, TestedWorkflow } from '@millrace/partial-runs';

// Results are stored when a run ends. Until then the tab keeps what it needs to go on watching after a reload.

export type Scope = Pick<Outcome, 'skipped' | 'replaced' | 'cutShort'>;

interface UnfinishedRun {
  jobId: string;
  scope: Scope;
  /** As it was when the run began. */
  workflow: TestedWorkflow;
}

const keyOf = (workflowId: string): string => `millrace.running.${workflowId}`;

export function forgetRun(workflowId: string): void {
  sessionStorage.removeItem(keyOf(workflowId));
}

export function noteRun(workflowId: string, run: UnfinishedRun): void {
  try {
    sessionStorage.setItem(keyOf(workflowId), JSON.stringify(run));
  } catch {
    // The pins are too large for the browser's store. The run goes on, and is found under Executions.
    forgetRun(workflowId);
  }
}

export function takeRun(workflowId: string): UnfinishedRun | undefined {
  const text = sessionStorage.getItem(keyOf(workflowId));
  forgetRun(workflowId);
  return text === null ? undefined : (JSON.parse(text) as UnfinishedRun);
}
