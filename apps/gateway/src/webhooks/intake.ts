import { Catalog, claimOf, type PathMatch, routesOf } from '@millrace/catalog';
import { ExecutionIds, type Origin, startRecord } from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import type { Blobs, Reply } from '@millrace/node-kit';
import { newExecution, Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import type { Exchange } from './exchange.ts';
import { patiently, type Receiver, Receptions } from './reception.ts';
import { refusal } from './refusals.ts';

/** Turns a request to a published webhook into an execution. */
@Injectable()
export class Intake {
  readonly #ids = new ExecutionIds();

  constructor(
    private readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly bus: Bus,
    private readonly receptions: Receptions,
  ) {}

  /** `segments` are those of the path after `/webhook`. */
  async take(exchange: Exchange, segments: string[]): Promise<Reply> {
    const { method, headers } = exchange;
    const wanted = method === 'OPTIONS' ? String(headers['access-control-request-method']) : method;
    const match = (await this.catalog.routes()).match(segments, wanted);
    if (!match) return refusal(404, `No published workflow has a webhook at "${segments.join('/')}"`);

    const methods = [...match.methods.keys()];
    const isPreflight = method === 'OPTIONS' && !match.methods.has(method);
    const served = isPreflight ? (match.methods.has(wanted) ? wanted : methods[0]!) : method;
    const receiver = await this.#receiverOf(match, served);
    if (!receiver) return refusal(404, `This webhook takes ${methods.join(', ')} requests, not ${method}`);
    if (isPreflight) return receiver.node.type!.webhook!.preflight(exchange, receiver.parameters, methods);
    exchange.params = match.params;
    return this.#accept(exchange, receiver);
  }

  async #receiverOf({ path, methods }: PathMatch, method: string): Promise<Receiver | undefined> {
    const workflowId = methods.get(method);
    const workflow = workflowId === undefined ? undefined : await this.catalog.live(workflowId);
    if (!workflow?.snapshot.active) return undefined;
    const wanted = claimOf(method, path);
    const node = routesOf(workflow).find(({ claim }) => claim === wanted)?.node;
    return node && { workflow, node, parameters: node.parameters };
  }

  async #accept(exchange: Exchange, receiver: Receiver): Promise<Reply> {
    // An id holds the time of acceptance, so it is drawn as late as can be: by the first file, or after the body.
    let id: string | undefined;
    const journal = (): string => (id ??= this.#ids.next(Date.now()));
    const blobs: Blobs = {
      put: (content) => patiently(() => this.storage.blobs(journal()).put(content)),
      get: (key) => this.storage.blobs(journal()).get(key),
    };
    const reception = await this.receptions.receive(exchange, receiver, blobs);
    if ('refusal' in reception) return reception.refusal;

    const { workflow, node } = receiver;
    const { outputs, answer } = reception;
    const origin: Origin = { workflowId: workflow.snapshot.workflowId, snapshot: workflow.id, mode: 'webhook' };
    const request = this.receptions.openRequest(answer, 0);
    const start = { journal: journal(), at: Date.now(), origin, trigger: node.node.name, outputs, request };
    const record = await startRecord(start, blobs);
    const row = newExecution(record, this.bus.address);
    exchange.executionId = id;
    const isOurs = await patiently(() => this.storage.insert(row));
    return isOurs ? this.receptions.acknowledge(exchange, record, answer) : this.#accept(exchange, receiver);
  }
}
