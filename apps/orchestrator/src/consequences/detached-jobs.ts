import {
  type DetachedJob,
  jobId,
  type JournalRecord,
  laneOf,
  type Origin,
  recordId,
  startRecord,
} from '@millrace/journal';
import { newExecution, Storage } from '@millrace/storage';
import { traceBelow } from '@millrace/telemetry';
import { Injectable } from '@nestjs/common';
import { Admission } from '../admission/admission.ts';

/** A job that nobody waits for gets a journal and an unlisted row of its own, under the same execution. */
@Injectable()
export class DetachedJobs {
  constructor(
    private readonly storage: Storage,
    private readonly admission: Admission,
  ) {}

  async start(caller: JournalRecord, { job, workflowId, snapshot, trigger, items }: DetachedJob): Promise<void> {
    const journal = jobId(caller.journal, job);
    const { handlers, isTest } = caller.origin;
    const trace = traceBelow(caller.origin.trace, caller.journal, caller.at);
    const origin: Origin = { workflowId, snapshot, mode: 'integrated', handlers, isTest, trace };
    const start = { journal, at: caller.at, origin, trigger, outputs: [items] };
    const record = await startRecord(start, this.storage.blobs(journal));
    await this.storage.insert(newExecution(record, recordId(caller.journal, caller.seq), { unlisted: true }));
    this.admission.request({ lane: laneOf(record), journal, seq: 0, record });
  }
}
