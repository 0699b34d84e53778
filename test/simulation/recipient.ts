import { hash } from 'node:crypto';
import type { HttpRequest, HttpResponse } from '@millrace/node-kit';
import type { Outbound } from '@millrace/outbound';
import { clock, type Process } from './clock.ts';
import type { Faults } from './faults.ts';
import { delivery } from './stream.ts';

export interface Call {
  journal: string;
  step: string;
  deliveredAt: number;
  at: number;
  url: string;
  body: string;
  key: string;
  /** Of the workflow that made it. */
  version: string;
}

/** The service that workflows call. Its answer follows from the request, so repeats change no result. */
export class Recipient {
  readonly calls: Call[] = [];

  constructor(private readonly faults: Faults) {}

  clientOf(process: Process): Pick<Outbound, 'request'> {
    return { request: (request) => new Promise((resolve) => this.#take(process, request, resolve)) };
  }

  #take(process: Process, { url, headers, body }: HttpRequest, answer: (response: HttpResponse) => void): void {
    const { faults } = this;
    if (!faults.leaves(process, 'http')) return;
    const { journal, step, at: deliveredAt } = delivery.getStore()!;
    const { key, version } = headers as Record<'key' | 'version', string>;
    const text = Buffer.from((body ?? '') as string | Uint8Array).toString();
    this.calls.push({ journal, step, deliveredAt, at: clock.now, url, body: text, key, version });
    faults.note(`${process.name} calls ${url} in ${step}`);

    const v = hash('sha256', url).slice(0, 6);
    const isFirstTry = this.calls.find((call) => call.key === key)!.step === step;
    const fails = (url.includes('/flaky') && isFirstTry) || (url.includes('/picky') && v < '6');
    const response = {
      status: fails ? 500 : 200,
      statusMessage: '',
      headers: { 'content-type': 'application/json' },
      body: Buffer.from(JSON.stringify({ v })),
    };
    clock.after(faults.latency(url) + faults.chance.between(0, 30), process, () => answer(response));
  }
}
