import { during, poll } from '@millrace/concurrency';
import { isFinal } from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import { type ExecutionFilter, type ExecutionRow, Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { Executions } from './executions.ts';

const PATIENCE_MS = 5000;

/** A stop is stored on the execution, so it happens even if no orchestrator is there to carry it out now. */
@Injectable()
export class Stops {
  constructor(
    private readonly storage: Storage,
    private readonly bus: Bus,
    private readonly executions: Executions,
  ) {}

  /** `late` means that the execution had ended by itself. */
  async stop(row: ExecutionRow): Promise<'stopped' | 'requested' | 'late'> {
    const journals = await this.executions.unfinishedJournals(row);
    await this.request(journals);
    const ended = await poll(async () => {
      const rows = await Promise.all(journals.map((journal) => this.storage.row(journal)));
      return rows.every((each) => !each || isFinal(each.status)) ? rows : undefined;
    }, during(PATIENCE_MS));
    if (!ended) return 'requested';
    return ended.some((each) => each?.status === 'canceled') ? 'stopped' : 'late';
  }

  async stopAll(filter: ExecutionFilter): Promise<number> {
    let count = 0;
    for await (const rows of this.executions.pages(filter)) {
      const outcomes = await Promise.all(rows.filter(({ status }) => !isFinal(status)).map((row) => this.stop(row)));
      count += outcomes.filter((outcome) => outcome !== 'late').length;
    }
    return count;
  }

  async request(journals: string[]): Promise<void> {
    await Promise.all(journals.map((journal) => this.storage.requestStop(journal)));
    await Promise.allSettled(journals.map((journal) => this.bus.mend(journal)));
  }
}
