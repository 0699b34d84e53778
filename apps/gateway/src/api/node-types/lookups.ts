import { Catalog, NodeOutside } from '@millrace/catalog';
import {
  type Choice,
  type Files,
  type Item,
  itemOfEvent,
  type Outside,
  PreparedNode,
  toNodeError,
} from '@millrace/node-kit';
import { Outbound } from '@millrace/outbound';
import type { WorkflowNode } from '@millrace/workflow';
import { Injectable } from '@nestjs/common';
import { ApiError, notFound } from '../api-error.ts';

const LIMIT_MS = 30_000;

/** What the editor asks of a node's service, with the node's credentials. */
@Injectable()
export class Lookups {
  constructor(
    private readonly catalog: Catalog,
    private readonly outbound: Outbound,
  ) {}

  /** The node need not be complete yet. */
  async choices(node: WorkflowNode, list: string): Promise<Choice[]> {
    const type = this.catalog.nodeTypes.get(node.type);
    if (!type) throw notFound('node type', node.type);
    const { pickLists = {} } = type;
    if (!Object.hasOwn(pickLists, list)) throw notFound('pick list', list);
    return this.#ask(node, (outside) => pickLists[list]!(outside, new PreparedNode(node, type).parameters));
  }

  /** The newest event of a polling or streaming trigger. Nothing for any other node. */
  async newestEvent({ node, type, parameters, problems }: PreparedNode, files: Files): Promise<Item[] | undefined> {
    const trigger = type?.trigger;
    if (!trigger || !('sample' in trigger)) return undefined;
    if (problems.length > 0) throw new ApiError(400, 'invalid', `${node.name}: ${problems.join('. ')}`);
    const items = await this.#ask(node, async (outside) => {
      const events = await trigger.sample(Object.assign(outside, { parameters, version: node.typeVersion }));
      return Promise.all(events.map(async (event) => itemOfEvent(event, files)));
    });
    if (items.length > 0) return items;
    throw new ApiError(400, 'no_event', `"${node.name}" finds nothing to start with. Make an event, or pin data on it`);
  }

  async #ask<T>(node: WorkflowNode, ask: (outside: Outside) => Promise<T>): Promise<T> {
    try {
      return await ask(new NodeOutside(this.catalog, this.outbound, node, AbortSignal.timeout(LIMIT_MS)));
    } catch (thrown) {
      throw new ApiError(400, 'service_refused', toNodeError(thrown).message);
    }
  }
}
