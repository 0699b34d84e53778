import { Catalog } from '@millrace/catalog';
import { acceptedAt, type End, executionOf, type JournalRecord } from '@millrace/journal';
import { Log, Metrics, Tracing } from '@millrace/telemetry';
import { Injectable } from '@nestjs/common';
import { Duties } from './duties.ts';

const FAILURES_PER_SECOND = 100;

/** Tells metrics, traces and the log of waits and ends. Only the first insert of a record comes here, so each counts once. */
@Injectable()
export class Observer {
  constructor(
    private readonly catalog: Catalog,
    private readonly metrics: Metrics,
    private readonly tracing: Tracing,
    private readonly log: Log,
    private readonly duties: Duties,
  ) {}

  note(record: JournalRecord): void {
    const { journal, at, next, origin } = record;
    if (origin.isTest) return;
    if (next.kind === 'wait') this.metrics.waits.inc({ workflow: this.metrics.workflow(origin.workflowId) });
    if (next.kind !== 'end') return;
    const { status, error } = next;
    const executionId = executionOf(journal);
    if (origin.trace) this.duties.track('Tracing', this.#trace(record, next));
    if (status === 'error' || status === 'crashed') {
      const fields = { executionId, traceId: origin.trace?.traceId, workflowId: origin.workflowId, node: error?.node };
      this.log.warn('An execution failed', status, fields, FAILURES_PER_SECOND);
    }
    if (journal !== executionId) return;
    const workflow = this.metrics.workflow(origin.workflowId);
    this.metrics.executions.inc({ workflow, status });
    this.metrics.finishSeconds.observe({ workflow }, (at - acceptedAt(journal)) / 1000);
  }

  async #trace({ journal, at, origin }: JournalRecord, { status }: End): Promise<void> {
    const { name, workflowId } = (await this.catalog.snapshot(origin.snapshot)).snapshot;
    const attributes = {
      'millrace.execution.id': executionOf(journal),
      'millrace.workflow.id': workflowId,
      'millrace.status': status,
    };
    this.tracing.tracer?.write(origin.trace!, {
      name,
      key: journal,
      start: origin.trace!.at,
      end: at,
      failed: status !== 'success',
      attributes,
    });
  }
}
