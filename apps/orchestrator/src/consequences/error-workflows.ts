import { Catalog, type PreparedWorkflow } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { acceptedAt, executionOf, type FailedJob, type JournalRecord, type Origin, recordId } from '@millrace/journal';
import { Log, traceBelow } from '@millrace/telemetry';
import type { JsonObject } from '@millrace/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { DerivedExecutions } from '../derived-executions.ts';

/** Starts the execution that handles a job's failure. */
@Injectable()
export class ErrorWorkflows {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly derived: DerivedExecutions,
    private readonly log: Log,
  ) {}

  /** `index` is the job's place among those that failed in the record. */
  async start(failure: JournalRecord, job: FailedJob, index: number): Promise<void> {
    if (failure.origin.isTest) return;
    const failed = await this.catalog.snapshot(job.snapshot);
    const handler = await this.#handlerOf(failed);
    const { handlers = [] } = failure.origin;
    if (!handler || handlers.includes(handler.snapshot.workflowId)) return;

    const { workflowId } = handler.snapshot;
    const origin: Origin = {
      workflowId,
      snapshot: handler.id,
      mode: 'error',
      handlers: [...handlers, workflowId],
      trace: traceBelow(failure.origin.trace, failure.journal, failure.at),
    };
    const trigger = handler.triggers('error')[0]!.node.name;
    const outputs = [[{ json: this.#report(failure, job, failed) }]];
    const cause = `${recordId(failure.journal, failure.seq)}/${index}`;
    await this.derived.start(cause, { at: failure.at, origin, trigger, outputs }, executionOf(failure.journal));
  }

  async #handlerOf(failed: PreparedWorkflow): Promise<PreparedWorkflow | undefined> {
    const { workflowId } = failed.snapshot;
    const { errorWorkflow } = failed.settings;
    if (!errorWorkflow || errorWorkflow === 'DEFAULT' || errorWorkflow === workflowId) {
      return failed.triggers('error').length > 0 ? failed : undefined;
    }
    const named = await this.catalog.live(errorWorkflow);
    if (named?.triggers('error').length && named.allowsCaller(workflowId)) return named;
    const reason = 'it is gone or archived, has no Error Trigger, or its callerPolicy excludes the workflow';
    this.log.warn('An error workflow was not started', reason, { workflowId, errorWorkflow });
    return undefined;
  }

  #report({ journal, origin }: JournalRecord, { error, node, mode }: FailedJob, failed: PreparedWorkflow): JsonObject {
    const id = executionOf(journal);
    const { workflowId, name } = failed.snapshot;
    return {
      execution: {
        id,
        url: `${this.config.publicUrl}/workflow/${workflowId}/executions/${id}`,
        ...(origin.retryOf && { retryOf: origin.retryOf }),
        error: failed.describeFailure(error, node),
        lastNodeExecuted: node ?? null,
        mode,
        executionContext: { version: 1, establishedAt: acceptedAt(id), source: mode },
      },
      workflow: { id: workflowId, name },
    };
  }
}
