import { hash } from 'node:crypto';
import { Catalog, type PreparedWorkflow, type RouteTable } from '@millrace/catalog';
import { ExecutionIds, type Origin, startRecord } from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import type { Item, Reply } from '@millrace/node-kit';
import { newExecution, Storage } from '@millrace/storage';
import { Injectable } from '@nestjs/common';
import { Arrival } from './arrival.ts';
import { Backlogs } from './backlogs.ts';
import type { Exchange } from './exchange.ts';
import { patiently, Receptions } from './reception.ts';
import { comeBackLater } from './refusals.ts';
import { keyedBy, Repeats } from './repeats.ts';
import type { Destinations, RoutedReceiver } from './routing.ts';

const KEY_LENGTH = 22;

/** Turns a request to a published webhook into an execution. */
@Injectable()
export class Intake implements Destinations {
  readonly #ids = new ExecutionIds();

  constructor(
    private readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly bus: Bus,
    private readonly receptions: Receptions,
    private readonly backlogs: Backlogs,
    private readonly repeats: Repeats,
  ) {}

  routes(): Promise<RouteTable> {
    return this.catalog.routes();
  }

  async workflow(id: string): Promise<PreparedWorkflow | undefined> {
    const workflow = await this.catalog.live(id);
    return workflow?.snapshot.active ? workflow : undefined;
  }

  notFound(path: string): string {
    return `No published workflow has a webhook at "${path}"`;
  }

  async accept(exchange: Exchange, receiver: RoutedReceiver): Promise<Reply> {
    const { workflow, node } = receiver;
    const arrival = new Arrival(this.storage, this.#ids);
    const reception = await this.receptions.receive(exchange, receiver, arrival);
    if ('refusal' in reception) return reception.refusal;
    const { outputs, answer, idempotency } = reception;
    const { workflowId } = workflow.snapshot;
    const keyed = idempotency && keyedBy(workflowId, receiver.route, idempotency);
    // Only now, so that strangers use up none of it. A repeat needs no room.
    const { backlogLimit } = workflow.settings;
    const isFull = backlogLimit && !(await this.backlogs.hasRoom(workflow, backlogLimit));
    if (isFull && !(keyed && (await this.repeats.isRepeat(keyed)))) {
      return comeBackLater(429, `The workflow has ${backlogLimit} unfinished events, which is its backlogLimit`);
    }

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
    if (keyed) return this.repeats.take({ exchange, arrival, record, answer }, keyed);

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
