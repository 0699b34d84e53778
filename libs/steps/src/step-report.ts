import { type Job, type NodeRun, runIndexOf } from '@millrace/engine';
import { executionOf, jobId, type JobStatus } from '@millrace/journal';
import type { PastSpan } from '@millrace/telemetry';
import type { Frame, Turn } from './step-state.ts';

/** Names the span of the node run that a job is in. */
export function runKeyOf(journal: string, job: Job, node: string): string {
  return `${jobId(journal, job.id)}/${runIndexOf(job, node)}/${node}`;
}

/** What a step has done, for metrics and traces. It counts only if the step's record wins. */
export class StepReport {
  readonly nodeTypes: string[] = [];
  readonly calledWorkflows: string[] = [];
  retries = 0;
  failures = 0;
  /** Empty unless the execution is traced. */
  readonly spans: PastSpan[] = [];

  constructor(
    private readonly journal: string,
    private readonly isTraced: boolean,
  ) {}

  /** Call before the job moves past the run. */
  nodeRan({ job, node, prepared }: Turn, { startedAt, ms, outputs, error }: NodeRun): void {
    // A draft can name any type, and labels must be few.
    this.nodeTypes.push(prepared.type ? node.type : 'unknown');
    if (error) this.failures++;
    if (!this.isTraced) return;
    this.spans.push({
      name: node.name,
      key: runKeyOf(this.journal, job, node.name),
      parentKey: jobId(this.journal, job.id),
      start: startedAt,
      end: startedAt + ms,
      failed: error !== undefined,
      attributes: {
        'millrace.node.type': node.type,
        'millrace.node.items': outputs.reduce((count, items) => count + items.length, 0),
      },
    });
  }

  jobEnded({ job, workflow }: Frame, caller: Job, status: JobStatus, end: number): void {
    if (!this.isTraced) return;
    this.spans.push({
      name: workflow.snapshot.name,
      key: jobId(this.journal, job.id),
      parentKey: runKeyOf(this.journal, caller, caller.current!.node),
      start: job.startedAt ?? end,
      end,
      failed: status !== 'success',
      attributes: {
        'millrace.execution.id': executionOf(this.journal),
        'millrace.workflow.id': workflow.snapshot.workflowId,
        'millrace.status': status,
      },
    });
  }
}
