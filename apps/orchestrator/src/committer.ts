import type { JournalRecord } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { FollowUp } from './consequences/follow-up.ts';
import { Observer } from './observer.ts';
import { Recovery } from './recovery.ts';

/** The first insert of a record wins. The loser carries out what follows from the winner's, which may have died. */
@Injectable()
export class Committer {
  constructor(
    private readonly storage: Storage,
    private readonly followUp: FollowUp,
    private readonly recovery: Recovery,
    private readonly observer: Observer,
  ) {}

  async commit(record: JournalRecord): Promise<'won' | 'lost'> {
    const won = await this.storage.append(record);
    if (won === 'first') this.observer.note(record);
    await (won ? this.followUp.carryOut(record) : this.recovery.recover(record.journal));
    return won ? 'won' : 'lost';
  }
}
