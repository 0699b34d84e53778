import { derivedExecutionId, laneOf, type Start, startRecord } from '@millrace/journal';
import { newExecution, Storage } from '@millrace/storage';
import { Metrics } from '@millrace/telemetry';
import { Injectable } from '@nestjs/common';
import { Admission } from './admission/admission.ts';

/** Starts executions whose ids derive from their cause, so each cause has one, whoever starts it and however often. */
@Injectable()
export class DerivedExecutions {
  constructor(
    private readonly storage: Storage,
    private readonly admission: Admission,
    private readonly metrics: Metrics,
  ) {}

  async start(cause: string, start: Omit<Start, 'journal'>, parentId?: string): Promise<void> {
    for (let turn = 0; ; turn++) {
      const journal = derivedExecutionId(start.at, cause, turn);
      const record = await startRecord({ ...start, journal }, this.storage.blobs(journal));
      const won = await this.storage.insert(newExecution(record, cause, { parentId }));
      if (!won) continue;
      if (won === 'first') this.metrics.accepted.inc({ workflow: this.metrics.workflow(start.origin.workflowId) });
      // An earlier try may have stored it, on another version of the workflow, and it may have run since.
      return this.admission.look(laneOf(record));
    }
  }
}
