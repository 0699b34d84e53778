import { type JournalRecord, recordId } from '@millrace/journal';
import type { ExecutionRow, Storage } from '@millrace/storage';
import { clock } from './clock.ts';
import { cipher, type Cluster, type Service } from './cluster.ts';
import type { Faults } from './faults.ts';
import type { Event } from './scenario.ts';
import type { Store } from './store.ts';
import { ROOT } from './workflows.ts';

const RETRY_MS = 500;

export interface Answer {
  /** Marks the request, and so whatever it caused. */
  mark: string;
  sentAt: number;
  at: number;
  status: number;
  body: string;
  execution: string | undefined;
}

/** Those who use the cluster. They try again until they get an answer, as real senders do. */
export class Senders {
  readonly answers: (Answer & { event: Event })[] = [];
  readonly resumes: Answer[] = [];
  /** How many are not done. */
  busy = 0;
  #requests = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly faults: Faults,
    private readonly store: Store,
    private readonly storage: Storage,
  ) {}

  send(event: Event, delayMs: number): void {
    const headers = event.idempotencyKey ? { 'idempotency-key': event.idempotencyKey } : {};
    this.#persist(delayMs, async () => {
      const answer = await this.#post(`/webhook/${ROOT}`, event.body, headers);
      if (!answer || answer.status === 503) return false;
      this.answers.push({ ...answer, event });
      if (event.stopAfterMs !== undefined) this.#stop(answer.execution!, event.stopAfterMs);
      return true;
    });
  }

  /** Calls back until the wait is over, whoever ended it. */
  resume({ journal, seq }: JournalRecord): void {
    this.#persist(0, async () => {
      if (this.store.committedAt.has(recordId(journal, seq + 1))) return true;
      const answer = await this.#post(`/webhook-waiting/${journal}?signature=${cipher.sign(journal)}`, '{"v":"back"}');
      if (answer?.status === 200) this.resumes.push(answer);
      return answer?.status === 200;
    });
  }

  #stop(execution: string, delayMs: number): void {
    this.#persist(delayMs, async () => {
      const row = await this.storage.row(execution);
      const outcome = await this.#through(({ injector }) =>
        injector
          .get<{ stop(row?: ExecutionRow): Promise<string> }>('Stops')
          .stop(row)
          .catch(() => undefined),
      );
      return outcome !== undefined;
    });
  }

  #persist(delayMs: number, attempt: () => Promise<boolean>): void {
    this.busy++;
    clock.after(delayMs, undefined, async () => {
      while (!(await attempt())) await clock.sleep(RETRY_MS);
      this.busy--;
    });
  }

  /** Gives nothing when the gateway dies first. */
  #through<T>(ask: (gateway: Service) => Promise<T>): Promise<T | undefined> {
    const gateway = this.cluster.anyGateway();
    return new Promise((resolve) => {
      if (!gateway) return resolve(undefined);
      gateway.connections.add(() => resolve(undefined));
      clock.after(this.faults.latency(gateway.name), gateway, async () => {
        const answer = await ask(gateway);
        if (!gateway.isDead) clock.after(1, undefined, () => resolve(answer));
      });
    });
  }

  async #post(url: string, text: string, more = {}): Promise<Answer | undefined> {
    const [mark, sentAt, body] = [`request-${this.#requests++}`, clock.now, Buffer.from(text)];
    const headers = { 'content-type': 'application/json', 'content-length': String(body.length), mark, ...more };
    const request = {
      url,
      method: 'POST',
      headers,
      socket: {},
      complete: true,
      readableLength: body.length,
      read: () => body,
    };
    const answer = await this.#through(async ({ injector }) => {
      const given = { status: 0, body: '', execution: undefined as string | undefined };
      await injector.get<{ serve(request: object, response: object): Promise<void> }>('WebhookDoor').serve(request, {
        writeHead: (status: number, sent: Record<string, string>) =>
          Object.assign(given, { status, execution: sent['x-millrace-execution-id'] }),
        end: (content: Buffer | string) => (given.body = content.toString()),
      });
      return given;
    });
    this.faults.note(`${mark} to ${url.split('?')[0]}: ${answer ? Object.values(answer).join(' ') : 'reset'}`);
    return answer && { ...answer, mark, sentAt, at: clock.now };
  }
}
