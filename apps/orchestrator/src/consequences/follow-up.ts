import { EventEmitter } from 'node:events';
import { Batcher } from '@millrace/concurrency';
import {
  consequencesOf,
  type Extras,
  type JournalRecord,
  laneOf,
  type StaticValue,
  type StatusUpdate,
  unseal,
} from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { Admission } from '../admission/admission.ts';
import { Duties } from '../duties.ts';
import { DetachedJobs } from './detached-jobs.ts';
import { ErrorWorkflows } from './error-workflows.ts';

/** Carries out what follows from a record that has won. Doing so twice is harmless. */
@Injectable()
export class FollowUp extends EventEmitter<{ timer: [dueAt: number] }> {
  readonly #staticData = new Batcher<StaticValue[]>((lists) => this.storage.staticData.save(lists.flat()));

  constructor(
    private readonly storage: Storage,
    private readonly bus: Bus,
    private readonly admission: Admission,
    private readonly detachedJobs: DetachedJobs,
    private readonly errorWorkflows: ErrorWorkflows,
    private readonly duties: Duties,
  ) {
    super();
  }

  /**
   * Unless it must be `settled`, this resolves before the row has left its lane: the journal holds its slot until
   * then, so the sweeper would finish the job.
   */
  async carryOut(record: JournalRecord, { settled = false } = {}): Promise<void> {
    const { journal, seq } = record;
    const { timer, mends, publishStep, status, slot } = consequencesOf(record);
    await this.reachOutside(record);
    if (timer) await this.storage.addTimer(timer);
    for (const failed of mends ?? []) await this.storage.executions.patch(failed, { retrySuccessId: journal });
    if (publishStep) await this.bus.publishStep({ journal, seq: seq + 1, previous: record });
    if (slot === 'request') {
      if (status) await this.storage.advance(status);
      this.admission.request({ lane: laneOf(record), journal, seq, record });
    } else if (status) {
      const leaving = this.#leaveLane(record, status);
      if (settled) await leaving;
      else this.duties.track('Writing a status', leaving);
    }
    if (timer) this.emit('timer', timer.dueAt);
  }

  /** The consequences beyond the record's own journal. No later record stands in for them. */
  async reachOutside(record: JournalRecord): Promise<void> {
    const { journal, extras, reply } = record;
    if (extras) {
      const {
        staticData,
        detached = [],
        failed = [],
      } = JSON.parse(await unseal(extras, this.storage.blobs(journal))) as Extras;
      if (staticData) await this.#staticData.add(staticData);
      await Promise.all([
        ...detached.map((job) => this.detachedJobs.start(record, job)),
        ...failed.map((job, index) => this.errorWorkflows.start(record, job, index)),
      ]);
    }
    if (reply) this.bus.reply(reply.gateway, { journal, seq: reply.seq, content: reply.content });
  }

  async #leaveLane(record: JournalRecord, status: StatusUpdate): Promise<void> {
    const { journal, seq, origin } = record;
    await this.storage.advance(status);
    this.admission.release(laneOf(record), journal, seq);
    if (origin.key) this.admission.wake(laneOf(record), origin.key);
  }
}
