import { randomBytes } from 'node:crypto';
import { Batcher, type BatchLimit } from '@millrace/concurrency';
import {
  type JournalRecord,
  type Preview,
  type PreviewRequest,
  recordWeight,
  type Replayed,
  type ReplayRequest,
  weightOf,
} from '@millrace/journal';
import { messageOf, Outage } from '@millrace/workflow';
import { type CommitOutcome, Pattern, type ReadyNotice, type ReplyNotice, type StepMessage } from './messages.ts';
import type { Strategy } from './strategy.ts';

/** Bytes. NATS takes 1 MB by default. */
const LARGEST_BATCH = 900 * 1024;
const SMALL = 512;
const REPLAY_PATIENCE_MS = 60_000;

function limitedBy<T>(weigh: (message: T) => number): BatchLimit<T> {
  return { most: LARGEST_BATCH, weigh };
}

/** How services reach each other. Messages that are sent at the same moment travel together. */
export abstract class Bus {
  /** Names this process, for replies. */
  readonly address = randomBytes(6).toString('base64url');

  readonly #ready = new Batcher<ReadyNotice>(
    async (notices) => this.emit(Pattern.ready, notices),
    limitedBy(({ record }) => recordWeight(record)),
  );
  readonly #replies = new Batcher<[gateway: string, ReplyNotice]>(
    async (batch) => {
      for (const [gateway, group] of Map.groupBy(batch, ([address]) => address)) {
        this.emit(
          Pattern.reply,
          group.map(([, notice]) => notice),
          gateway,
        );
      }
    },
    limitedBy(([, { content }]) => SMALL + weightOf(content)),
  );
  readonly #commits = new Batcher<JournalRecord, CommitOutcome>(
    (records) => this.#ask(Pattern.commit, records),
    limitedBy(recordWeight),
  );
  readonly #mends = new Batcher<string, boolean>(
    (journals) => this.#ask(Pattern.mend, journals),
    limitedBy(() => SMALL),
  );

  /** The side that receives, for Nest. */
  abstract readonly strategy: Strategy;

  abstract readonly isConnected: boolean;

  /** Resolves when the work queue has the step. One that it has just taken is not added again. */
  abstract publishStep(step: StepMessage): Promise<void>;

  /** Whether a step is in the work queue, waiting or being worked on. */
  abstract hasStep(journal: string, seq: number): Promise<boolean>;

  abstract close(): Promise<void>;

  /** Never throws: a hint that cannot be sent is dropped. */
  protected abstract emit(pattern: string, batch: unknown[], address?: string): void;

  protected abstract request(pattern: string, batch: unknown[], patienceMs?: number): Promise<unknown>;

  ready(notice: ReadyNotice): void {
    void this.#ready.add(notice);
  }

  reply(gateway: string, notice: ReplyNotice): void {
    void this.#replies.add([gateway, notice]);
  }

  async commit(record: JournalRecord): Promise<Exclude<CommitOutcome, 'failed'>> {
    const outcome = await this.#commits.add(record);
    if (outcome === 'failed') throw new Outage('The orchestrator could not commit the step');
    return outcome;
  }

  /** Has an orchestrator look at a journal, and do whatever it needs. */
  async mend(journal: string): Promise<void> {
    if (!(await this.#mends.add(journal))) throw new Outage('The orchestrator could not look at the journal');
  }

  /** Has a worker evaluate expressions, since no other service runs users' code. */
  preview(request: PreviewRequest): Promise<Preview[]> {
    return this.#ask(Pattern.preview, [request], 'worker');
  }

  replay(request: ReplayRequest): Promise<Replayed[]> {
    return this.#ask(Pattern.replay, [request], 'worker', REPLAY_PATIENCE_MS);
  }

  async #ask<Answer>(
    pattern: string,
    batch: unknown[],
    service = 'orchestrator',
    patienceMs?: number,
  ): Promise<Answer[]> {
    try {
      return (await this.request(pattern, batch, patienceMs)) as Answer[];
    } catch (cause) {
      throw new Outage(`No ${service} answered: ${messageOf(cause)}`, { cause });
    }
  }
}
