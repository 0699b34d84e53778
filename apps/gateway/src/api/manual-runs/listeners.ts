import { type PreparedWorkflow, RouteTable, routesOf, Shelf, urlPathOf } from '@millrace/catalog';
import { Batcher } from '@millrace/concurrency';
import { CONFIG, type Config } from '@millrace/config';
import { Storage } from '@millrace/storage';
import { Inject, Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { update } from '../documents.ts';
import type { Wishes } from './manual-runs.ts';

const ONCE_MS = 2 * 60_000;
const KEPT_MS = 30 * 60_000;
const MOST_EXECUTIONS = 100;

/** Under its workflow's id. It holds its routes as claims while it takes requests. */
export interface ListenerDocument {
  wishes: Wishes;
  routes: string[];
  until: number;
  staysOn: boolean;
  /** Its one request has come, and that execution is being stored. */
  isTaken?: true;
  executionIds: string[];
}

export interface ListenerView {
  listening: boolean;
  until?: string;
  urls: { method: string; url: string }[];
  executionIds: string[];
}

/** Which drafts take requests at their test URLs. It is in the store, so any gateway can take them. */
@Injectable()
export class Listeners {
  readonly #shelf: Shelf<ListenerDocument>;
  /** However many requests come to test URLs, there is one read at a time. */
  readonly #tables = new Batcher<void, RouteTable>(async (asked) =>
    Array<RouteTable>(asked.length).fill(new RouteTable(await this.#shelf.claims())),
  );

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    storage: Storage,
  ) {
    this.#shelf = new Shelf(storage.documents, 'listener');
  }

  routes(): Promise<RouteTable> {
    return this.#tables.add();
  }

  /** The newest listener takes a URL over from any other. */
  async open(workflow: PreparedWorkflow, wishes: Wishes, staysOn: boolean): Promise<void> {
    const id = workflow.snapshot.workflowId;
    const { problems } = workflow.node(wishes.trigger!);
    if (problems.length > 0) throw new ApiError(400, 'invalid', `"${wishes.trigger}": ${problems.join('. ')}`);
    const routes = routesOf(workflow).flatMap(({ claim, node }) => (node.node.name === wishes.trigger ? [claim] : []));
    const value = { wishes, routes, until: Date.now() + (staysOn ? KEPT_MS : ONCE_MS), staysOn, executionIds: [] };
    do {
      const holders = await this.#shelf.claims();
      for (const route of routes) if (holders.has(route)) await this.close(holders.get(route)!);
    } while ((await this.#shelf.put(id, (await this.#shelf.get(id))?.revision ?? 0, value, routes)) !== 'saved');
  }

  async close(id: string): Promise<void> {
    if (await this.#shelf.get(id)) await update(this.#shelf, id, (listener) => ({ ...listener, until: 0 }));
  }

  /** What the listener of a workflow is to run, unless it takes no more requests. */
  async wishesOf(id: string): Promise<Wishes | undefined> {
    const listener = (await this.#shelf.get(id))?.value;
    return listener && isOpen(listener) ? listener.wishes : undefined;
  }

  /** Whether a request may start an execution. Of two that come at once for one turn, only one may. */
  async take(id: string): Promise<boolean> {
    const stored = await this.#shelf.get(id);
    if (!stored || !isOpen(stored.value)) return false;
    const { revision, value } = stored;
    return value.staysOn || (await this.#shelf.put(id, revision, { ...value, isTaken: true })) === 'saved';
  }

  async note(id: string, executionId: string): Promise<void> {
    const noted = (listener: ListenerDocument): ListenerDocument => ({
      ...listener,
      until: listener.isTaken ? 0 : listener.until,
      executionIds: [...listener.executionIds, executionId].slice(-MOST_EXECUTIONS),
    });
    await update(this.#shelf, id, noted, {
      of: (listener) => (isOpen(listener) ? listener.routes : []),
      refusal: () => new Error('Another listener has taken the URL over'),
    });
  }

  async view(id: string): Promise<ListenerView> {
    const { until = 0, routes = [], executionIds = [] } = (await this.#shelf.get(id))?.value ?? {};
    if (until <= Date.now()) return { listening: false, urls: [], executionIds };
    const urls = routes.map((claim) => ({
      method: claim.split(' ')[0]!,
      url: this.config.publicUrl + urlPathOf(claim, '-test'),
    }));
    return { listening: true, until: new Date(until).toISOString(), urls, executionIds };
  }
}

function isOpen({ until, isTaken }: ListenerDocument): boolean {
  return !isTaken && until > Date.now();
}
