import { hash } from 'node:crypto';
import { Catalog, claimOf, type PathMatch, type PreparedWorkflow, routesOf } from '@millrace/catalog';
import { ExecutionIds, type Origin, startRecord } from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import type { Item, Reply } from '@millrace/node-kit';
import { newExecution, Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { Arrival } from './arrival.ts';
import { Backlogs } from './backlogs.ts';
import type { Exchange } from './exchange.ts';
import { patiently, type Receiver, Receptions } from './reception.ts';
import { comeBackLater, refusal } from './refusals.ts';
import { Repeats } from './repeats.ts';

const KEY_LENGTH = 22;

type RoutedReceiver = Receiver & { route: string };

/** Turns a request to a published webhook into an execution. */
@Injectable()
export class Intake {
  readonly #ids = new ExecutionIds();

  constructor(
    private readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly bus: Bus,
    private readonly receptions: Receptions,
    private readonly backlogs: Backlogs,
    private readonly repeats: Repeats,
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

  async #receiverOf({ path, methods }: PathMatch, method: string): Promise<RoutedReceiver | undefined> {
    const workflowId = methods.get(method);
    const workflow = workflowId === undefined ? undefined : await this.catalog.live(workflowId);
    if (!workflow?.snapshot.active) return undefined;
    const wanted = claimOf(method, path);
    const node = routesOf(workflow).find(({ claim }) => claim === wanted)?.node;
    return node && { workflow, node, parameters: node.parameters, route: wanted };
  }

  async #accept(exchange: Exchange, receiver: RoutedReceiver): Promise<Reply> {
    const { workflow, node } = receiver;
    const arrival = new Arrival(this.storage, this.#ids);
    const reception = await this.receptions.receive(exchange, receiver, arrival);
    if ('refusal' in reception) return reception.refusal;
    // Only now, so that strangers use up none of it.
    const { backlogLimit } = workflow.settings;
    if (backlogLimit && !(await this.backlogs.hasRoom(workflow, backlogLimit))) {
      return comeBackLater(429, `The workflow has ${backlogLimit} unfinished events, which is its backlogLimit`);
    }

    const { outputs, answer, idempotency } = reception;
    const { workflowId } = workflow.snapshot;
    const origin: Origin = {
      workflowId,
      snapshot: workflow.id,
      mode: 'webhook',
      key: concurrencyKeyOf(workflow, outputs),
      trace: exchange.span?.ref(),
    };
    const request = this.receptions.openRequest(answer, 0);
    const start = { journal: arrival.id, at: Date.now(), origin, trigger: node.node.name, outputs, request };
    let record = await startRecord(start, arrival);
    if (idempotency)
      return this.repeats.take({ exchange, arrival, record, answer, webhook: receiver.route }, idempotency);

    for (;;) {
      const row = newExecution(record, this.bus.address);
      exchange.executionId = row.id;
      if (await patiently(() => this.storage.insert(row))) return this.receptions.acknowledge(exchange, record, answer);
      record = await arrival.under(this.#ids.next(Date.now()), record);
    }
  }
}

function concurrencyKeyOf(workflow: PreparedWorkflow, outputs: Item[][]): string | undefined {
  const value = workflow.concurrencyKey?.(outputs.flat()[0]!.json);
  return value && hash('sha256', workflow.snapshot.workflowId + value, 'base64url').slice(0, KEY_LENGTH);
}
