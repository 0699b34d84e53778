import { Catalog, NodeOutside, type PreparedWorkflow } from '@millrace/catalog';
import { during, retry } from '@millrace/concurrency';
import { CONFIG, type Config } from '@millrace/config';
import type { JournalRecord, OpenRequest } from '@millrace/journal';
import { laneOf } from '@millrace/journal';
import { Bus } from '@millrace/messaging';
import {
  type Answer,
  filesIn,
  type PreparedNode,
  type Reception,
  type Reply,
  type StreamingBlobs,
} from '@millrace/node-kit';
import { Outbound } from '@millrace/outbound';
import { Metrics } from '@millrace/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import type { Exchange } from './exchange.ts';
import { HeldRequests } from './held-requests.ts';

/** Long enough for most changes of a replica set's primary. */
const WRITE_PATIENCE_MS = 3000;

/** A node that takes a request: a trigger, or a Wait with the parameters that it has evaluated. */
export interface Receiver {
  workflow: PreparedWorkflow;
  node: PreparedNode;
  parameters: unknown;
  waitpointUrl?: string;
}

/** Repeats a write whose outcome is unknown, which is safe because it is the same write. */
export function patiently<T>(write: () => Promise<T>): Promise<T> {
  return retry(write, during(WRITE_PATIENCE_MS));
}

/** What a first request and a resume request share. */
@Injectable()
export class Receptions {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly held: HeldRequests,
    private readonly metrics: Metrics,
    private readonly outbound: Outbound,
  ) {}

  /** Has the node check the request and make its items. */
  async receive(
    exchange: Exchange,
    { workflow, node: prepared, parameters, waitpointUrl }: Receiver,
    blobs: StreamingBlobs,
  ): Promise<Reception> {
    const { node, type } = prepared;
    const reception = await type!.webhook!.receive(exchange, {
      parameters,
      waitpointUrl,
      nodeType: node.type,
      version: node.typeVersion,
      timezone: workflow.timezone(this.config.timezone),
      nodesBefore: () =>
        workflow.enabledNodes().filter((each) => workflow.graph.upstream(node.name).has(each.node.name)),
      nodesAfter: () =>
        workflow.enabledNodes().filter((each) => workflow.graph.upstream(each.node.name).has(node.name)),
      hasResponder: workflow.hasResponderAfter(node.name),
      files: filesIn(blobs),
      credential: (credentialType) => this.catalog.credentialOf(node, credentialType),
      outside: () => new NodeOutside(this.catalog, this.outbound, node),
    });
    exchange.answerHeaders = reception.headers;
    if ('present' in reception) exchange.present = reception.present;
    return reception;
  }

  openRequest(answer: Answer, seq: number): OpenRequest | undefined {
    return answer.by === 'gateway' ? undefined : { gateway: this.bus.address, seq, answer };
  }

  /** For a record that has won: tells the orchestrators, and gives the answer when there is one. */
  acknowledge(exchange: Exchange, record: JournalRecord, answer: Answer): Reply | Promise<Reply> {
    const { journal, seq, origin } = record;
    if (seq === 0 && !origin.isTest) this.metrics.accepted.inc({ workflow: this.metrics.workflow(origin.workflowId) });
    this.bus.ready({ lane: laneOf(record), journal, seq, record });
    return answer.by === 'gateway' ? answer.reply : this.held.hold(exchange, journal, seq);
  }
}
