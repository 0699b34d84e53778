import { Catalog } from '@millrace/catalog';
import { during, poll } from '@millrace/concurrency';
import { Cipher } from '@millrace/credentials';
import {
  consequencesOf,
  executionOf,
  isFinal,
  type JournalRecord,
  resumeRecord,
  type Waitpoint,
} from '@millrace/journal';
import type { Reply } from '@millrace/node-kit';
import { Storage } from '@millrace/storage';
import { Outage } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import type { Exchange } from './exchange.ts';
import { patiently, type Receiver, Receptions } from './reception.ts';
import { refusal } from './refusals.ts';

/** A callback often comes before the step that gave out the URL has reached its Wait. */
const EARLY_PATIENCE_MS = 5000;
/** Longer than a gateway goes on trying to write. */
const REMINDER_MS = 10_000;

type Waiting = { last: JournalRecord; webhook: NonNullable<Waitpoint['webhook']> };

const notWaiting = (): Reply => refusal(409, 'The execution is not waiting for a request');

/** Takes requests to `$execution.resumeUrl`. One gets 2xx only if its record has won. */
@Injectable()
export class Resumption {
  constructor(
    private readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly cipher: Cipher,
    private readonly receptions: Receptions,
  ) {}

  /** `segments` are those of the path after `/webhook-waiting`. */
  async take(exchange: Exchange, [journal = '', ...suffix]: string[]): Promise<Reply> {
    const unknown = refusal(404, 'There is no such execution');
    if (!/^[\d.]+$/.test(journal) || !(await this.storage.row(journal))) return unknown;
    // Workflows append their suffix to the whole URL, so it may come after the signature.
    const [signature = '', ...appended] = new URLSearchParams(exchange.query).get('signature')?.split('/') ?? [];
    if (!this.cipher.verify(journal, signature)) return refusal(401, 'The signature is missing or wrong');
    exchange.executionId = executionOf(journal);

    const waiting = await this.#waiting(journal);
    if (!waiting) return notWaiting();
    const { snapshot, node: name, parameters } = waiting.webhook;
    const workflow = await this.catalog.snapshot(snapshot);
    const node = workflow.node(name);
    const { methods, path } = node.type!.webhook!.route(parameters);
    if (path !== [...suffix, ...appended].join('/')) return refusal(404, 'The execution waits at another suffix');
    if (methods.includes(exchange.method)) return this.#resume(exchange, { workflow, node, parameters }, waiting.last);
    if (exchange.method === 'OPTIONS') return node.type!.webhook!.preflight(exchange, parameters, methods);
    return refusal(404, `The execution waits for a ${methods.join(' or ')} request, not ${exchange.method}`);
  }

  async #waiting(journal: string): Promise<Waiting | undefined> {
    let isUnsettled = false;
    const found = await poll(async (): Promise<Waiting | null | undefined> => {
      const [row, last] = await Promise.all([this.storage.row(journal), this.storage.lastRecord(journal)]);
      if (!row || !last || row.stopRequested || isFinal(row.status) || last.next.kind === 'end') return null;
      const webhook = last.next.kind === 'wait' ? last.next.webhook : undefined;
      // The status is written last, so until then something may still have to follow from the wait's record.
      isUnsettled = webhook !== undefined && row.seq < last.seq;
      if (webhook) return isUnsettled ? undefined : { last, webhook };
      // After a resume, this may be its duplicate, which must not be kept for a later Wait.
      return row.seq === 0 ? undefined : null;
    }, during(EARLY_PATIENCE_MS));
    if (found === undefined && isUnsettled) throw new Outage('No orchestrator has completed the wait');
    return found ?? undefined;
  }

  async #resume(exchange: Exchange, receiver: Receiver, last: JournalRecord): Promise<Reply> {
    const blobs = this.storage.blobs(last.journal);
    const reception = await this.receptions.receive(exchange, receiver, blobs);
    if ('refusal' in reception) return reception.refusal;
    const { outputs, answer } = reception;
    const record = await resumeRecord(
      last,
      Date.now(),
      outputs,
      this.receptions.openRequest(answer, last.seq + 1),
      blobs,
    );

    // A waiting row is in no lane, so without this nobody would find the record of a gateway that died after it.
    await patiently(() => this.storage.remind(last.journal, Date.now() + REMINDER_MS));
    if (!(await patiently(() => this.storage.append(record)))) return notWaiting();
    await patiently(() => this.storage.advance(consequencesOf(record).status!));
    return this.receptions.acknowledge(exchange, record, answer);
  }
}
