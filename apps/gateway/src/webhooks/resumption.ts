import { Catalog } from '@millrace/catalog';
import { during, poll } from '@millrace/concurrency';
import { Cipher } from '@millrace/credentials';
import { consequencesOf, executionOf, isFinal, type JournalRecord, resumeRecord } from '@millrace/journal';
import { type Reply, submittedPage, wantsPage } from '@millrace/node-kit';
import { Storage } from '@millrace/storage';
import { Outage } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import type { Exchange } from './exchange.ts';
import { workingPage } from './form-pages.ts';
import { standingOf, type Waiting, waitingAt } from './form-standing.ts';
import { patiently, type Receiver, Receptions } from './reception.ts';
import { refusal } from './refusals.ts';

/** A callback often comes before the step that gave out the URL has reached its Wait. */
const EARLY_PATIENCE_MS = 5000;
/** Longer than a gateway goes on trying to write. */
const REMINDER_MS = 10_000;

const unsigned = (): Reply => refusal(401, 'The signature is missing or wrong');
const notWaiting = (): Reply => refusal(409, 'The execution is not waiting for a request');

/** Takes requests to `$execution.resumeUrl` and `resumeFormUrl`. One gets 2xx only if its record has won. */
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
    const path = this.#signedSuffix(exchange, journal, suffix);
    if (path === undefined) return unsigned();

    const waiting = await this.#waiting(journal);
    if (!waiting || waiting.route.page) return notWaiting();
    return this.#serve(exchange, waiting, path);
  }

  /** `segments` are those of the path after `/form-waiting`. */
  async takeForm(exchange: Exchange, [journal = '', ...suffix]: string[]): Promise<Reply> {
    const path = this.#signedSuffix(exchange, journal, suffix);
    if (path === undefined) return unsigned();
    const standing = await standingOf(journal, this.storage, this.catalog);
    const query = new URLSearchParams(exchange.query);
    const isPost = exchange.method === 'POST';
    if (typeof standing === 'object') {
      // Every page has the same URL, and answers to an earlier one must not land in this one's fields.
      const page = String(standing.record.seq);
      const isStale = isPost && (query.get('page') ?? page) !== page;
      query.set('page', page);
      const receiver = { ...standing.receiver, waitpointUrl: `?${query.toString()}` };
      const reply = isStale ? notWaiting() : await this.#serve(exchange, { ...standing, receiver }, path);
      if (reply.status !== 409) return reply;
    } else if (!isPost) {
      if (standing === 'failed') return refusal(500, 'The workflow of this form has failed or was stopped');
      return standing === 'running' ? workingPage() : submittedPage();
    }
    return wantsPage(exchange) ? { status: 303, headers: { location: `?${exchange.query}` } } : notWaiting();
  }

  /** Where an execution shows its pages, from the gateway's root. */
  formPath(journal: string): string {
    return `form-waiting/${journal}?signature=${this.cipher.sign(journal)}`;
  }

  /** None when the signature is wrong. */
  #signedSuffix(exchange: Exchange, journal: string, suffix: string[]): string | undefined {
    // Workflows append their suffix to the whole URL, so it may come after the signature.
    const [signature = '', ...appended] = new URLSearchParams(exchange.query).get('signature')?.split('/') ?? [];
    if (!/^[\d.]+$/.test(journal) || !this.cipher.verify(journal, signature)) return undefined;
    exchange.executionId = executionOf(journal);
    return [...suffix, ...appended].join('/');
  }

  #serve(
    exchange: Exchange,
    { record, receiver, route: { methods, path } }: Waiting,
    suffix: string,
  ): Reply | Promise<Reply> {
    if (path !== suffix) return refusal(404, 'The execution waits at another suffix');
    if (methods.includes(exchange.method)) return this.#resume(exchange, receiver, record);
    if (exchange.method === 'OPTIONS')
      return receiver.node.type!.webhook!.preflight(exchange, receiver.parameters, methods);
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
      if (webhook) return isUnsettled ? undefined : waitingAt(last, this.catalog);
      // After a resume, this may be its duplicate, which must not be kept for a later Wait.
      const isFarOff = last.next.kind === 'wait' && (last.next.until ?? Infinity) > Date.now() + EARLY_PATIENCE_MS;
      return last.resumed || isFarOff ? null : undefined;
    }, during(EARLY_PATIENCE_MS));
    if (found === undefined && isUnsettled) throw new Outage('No orchestrator has completed the wait');
    return found ?? undefined;
  }

  async #resume(exchange: Exchange, receiver: Receiver, last: JournalRecord): Promise<Reply> {
    if (last.origin.trace) exchange.span?.linkTo(last.origin.trace, last.journal);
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
