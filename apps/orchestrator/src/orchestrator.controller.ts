import type { JournalRecord } from '@millrace/journal';
import { type CommitOutcome, Pattern, type ReadyNotice } from '@millrace/messaging';
import { Log, Metrics } from '@millrace/telemetry';
import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { Admission } from './admission/admission.ts';
import { Committer } from './committer.ts';
import { Recovery } from './recovery.ts';

@Controller()
export class OrchestratorController {
  constructor(
    private readonly admission: Admission,
    private readonly committer: Committer,
    private readonly recovery: Recovery,
    private readonly log: Log,
    private readonly metrics: Metrics,
  ) {}

  @EventPattern(Pattern.ready)
  ready(notices: ReadyNotice[]): void {
    for (const notice of notices) this.admission.request(notice);
  }

  @MessagePattern(Pattern.commit)
  async commit(records: JournalRecord[]): Promise<CommitOutcome[]> {
    const failed = (error: unknown): CommitOutcome => {
      this.log.warn('A step could not be committed', error);
      return 'failed';
    };
    const stopTimer = this.metrics.commitSeconds.startTimer();
    this.metrics.commitBatch.observe(records.length);
    const outcomes = await Promise.all(records.map((record) => this.committer.commit(record).catch(failed)));
    stopTimer();
    return outcomes;
  }

  @MessagePattern(Pattern.mend)
  mend(journals: string[]): Promise<boolean[]> {
    const failed = (error: unknown): boolean => {
      this.log.warn('A journal could not be mended', error);
      return false;
    };
    return Promise.all(journals.map((journal) => this.recovery.recover(journal).then(() => true, failed)));
  }
}
