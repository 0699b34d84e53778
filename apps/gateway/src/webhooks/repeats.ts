import { hash, randomUUID } from 'node:crypto';
import { acceptedAt, decodeReply, derivedExecutionId, type JournalRecord, unseal } from '@millrace/journal';
import type { Answer, Idempotency, Reply } from '@millrace/node-kit';
import { type FirstEvent, newExecution, Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import type { Arrival } from './arrival.ts';
import type { Exchange } from './exchange.ts';
import { HeldRequests } from './held-requests.ts';
import { patiently, Receptions } from './reception.ts';
import { refusal } from './refusals.ts';

const digest = (text: string): string => hash('sha256', text, 'base64url').slice(0, 32);

export interface KeyedEvent {
  exchange: Exchange;
  arrival: Arrival;
  record: JournalRecord;
  answer: Answer;
}

interface Keyed {
  eventKey: string;
  fingerprint: string | undefined;
}

/** `webhook` names the webhook within its workflow. */
export function keyedBy(workflowId: string, webhook: string, { key, content }: Idempotency): Keyed {
  return {
    eventKey: `${workflowId}/event/${digest(JSON.stringify([webhook, key]))}`,
    fingerprint: content && digest(content),
  };
}

/**
 * Takes events that have an idempotency key. The key is stored first and names the execution, and every delivery then
 * tries to insert that. So a gateway that dies between the two writes leaves nothing for a repeat to be mistaken for.
 */
@Injectable()
export class Repeats {
  constructor(
    private readonly storage: Storage,
    private readonly receptions: Receptions,
    private readonly held: HeldRequests,
  ) {}

  async isRepeat({ eventKey }: Keyed): Promise<boolean> {
    const first = await this.storage.eventKeys.get(eventKey);
    return first !== undefined && (first.spent ?? (await this.storage.row(first.journal))) !== undefined;
  }

  async take(event: KeyedEvent, { eventKey, fingerprint }: Keyed): Promise<Reply> {
    const { exchange, arrival, record, answer } = event;
    const first = await patiently(() =>
      this.storage.eventKeys.claim(eventKey, { journal: record.journal, fingerprint }),
    );
    if (first.fingerprint !== fingerprint)
      return refusal(422, 'This Idempotency-Key has been used for another request');
    if (first.spent) return this.#answerSpent(event, first.spent);

    for (let turn = 0; ; turn++) {
      const journal = turn === 0 ? first.journal : derivedExecutionId(acceptedAt(first.journal), eventKey, turn);
      const start = await arrival.under(journal, record);
      const row = newExecution(start, randomUUID(), { eventKey });
      exchange.executionId = journal;
      if (await patiently(() => this.storage.insert(row))) {
        // The place may be free because the first execution has been deleted in this moment.
        const spent =
          first.journal === record.journal ? undefined : (await this.storage.eventKeys.get(eventKey))?.spent;
        if (!spent) return this.receptions.acknowledge(exchange, start, answer);
        await this.storage.remove({ id: journal });
        return this.#answerSpent(event, spent);
      }
      const holder = await this.storage.row(journal);
      if (!holder) return this.take(event, { eventKey, fingerprint });
      if (holder.eventKey !== eventKey) continue;
      markAsRepeat(exchange, journal);
      return answer.by === 'gateway' ? answer.reply : this.held.holdRepeat(exchange, journal);
    }
  }

  async #answerSpent(
    { exchange, answer }: KeyedEvent,
    { execution, reply }: NonNullable<FirstEvent['spent']>,
  ): Promise<Reply> {
    markAsRepeat(exchange, execution);
    const kept = reply && decodeReply(await unseal(reply, this.storage.blobs(execution)));
    // A file has gone with its execution.
    if (kept && !kept.file) return kept;
    return answer.by === 'gateway'
      ? answer.reply
      : refusal(200, 'This event has been handled, and its answer is no longer stored');
  }
}

function markAsRepeat(exchange: Exchange, execution: string): void {
  exchange.executionId = execution;
  exchange.answerHeaders = { ...exchange.answerHeaders, 'idempotent-replayed': 'true' };
}
