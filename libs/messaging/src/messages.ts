import type { JournalRecord } from '@millrace/journal';

/** The patterns that handlers are registered under. All but `step` carry batches. */
export const Pattern = {
  /** To one worker, until it is acknowledged. */
  step: 'step',
  /** To any orchestrator. A lost one costs a second. */
  ready: 'ready',
  /** To any orchestrator, which answers. */
  commit: 'commit',
  mend: 'mend',
  /** To any worker, which answers. */
  preview: 'preview',
  replay: 'replay',
  /** To one gateway. A lost one costs a second. */
  reply: 'reply',
} as const;

/** Asks a worker for the record `seq` of a journal. */
export interface StepMessage {
  journal: string;
  seq: number;
  /** The record before, when the sender has it at hand. */
  previous?: JournalRecord;
  /** The step was lost and is published again, so it may have run before. */
  repaired?: true;
}

/** A worker's hold on a step. */
export interface StepLease {
  readonly redelivered: boolean;
  /** False once the step may have been given to another worker. */
  isHeld(): boolean;
}

/** What a step's handler gives to have it acknowledged. Anything else has it delivered again. */
export const COMMITTED = 'committed';

/** A journal needs a slot in its lane, to go on after the record `seq`. */
export interface ReadyNotice {
  lane: string;
  journal: string;
  seq: number;
  record: JournalRecord;
}

/** After `won` and `lost` the journal has that record, and what follows from it is under way. */
export type CommitOutcome = 'won' | 'lost' | 'failed';

export interface ReplyNotice extends Omit<NonNullable<JournalRecord['reply']>, 'gateway'> {
  journal: string;
}
