import { Catalog, type PreparedWorkflow, type RouteTable } from '@millrace/catalog';
import type { Reply } from '@millrace/node-kit';
import { Injectable } from '@nestjs/common';
import { ApiError } from '../api/api-error.ts';
import { Listeners } from '../api/manual-runs/listeners.ts';
import { ManualRuns } from '../api/manual-runs/manual-runs.ts';
import type { Exchange } from './exchange.ts';
import { Receptions } from './reception.ts';
import { refusal } from './refusals.ts';
import type { Destinations, RoutedReceiver } from './routing.ts';

/** Turns a request to a test URL into a manual run of the draft that listens there. */
@Injectable()
export class TestIntake implements Destinations {
  constructor(
    private readonly catalog: Catalog,
    private readonly listeners: Listeners,
    private readonly runs: ManualRuns,
    private readonly receptions: Receptions,
  ) {}

  routes(): Promise<RouteTable> {
    return this.listeners.routes();
  }

  async workflow(id: string): Promise<PreparedWorkflow | undefined> {
    return (await this.listeners.wishesOf(id)) && this.catalog.draft(id);
  }

  notFound(path: string): string {
    return `No editor is listening for a test request at "${path}"`;
  }

  async accept(exchange: Exchange, receiver: RoutedReceiver): Promise<Reply> {
    const { workflowId } = receiver.workflow.snapshot;
    const [wishes, { pins }] = await Promise.all([this.listeners.wishesOf(workflowId), this.runs.draft(workflowId)]);
    const arrival = this.runs.newArrival();
    exchange.isTest = true;
    const reception = await this.receptions.receive(exchange, receiver, arrival);
    if ('refusal' in reception) return reception.refusal;
    if (!wishes || !(await this.listeners.take(workflowId))) return refusal(404, this.notFound(exchange.path));

    const { outputs, answer } = reception;
    const event = { outputs, request: this.receptions.openRequest(answer, 0) };
    const draft = { workflow: receiver.workflow, pins };
    try {
      const record = await this.runs.store(draft, { ...wishes, trigger: receiver.node.node.name }, event, arrival);
      await this.listeners.note(workflowId, (exchange.executionId = record.journal));
      return await this.receptions.acknowledge(exchange, record, answer);
    } catch (error) {
      if (error instanceof ApiError) return refusal(error.status, error.message);
      throw error;
    }
  }
}
