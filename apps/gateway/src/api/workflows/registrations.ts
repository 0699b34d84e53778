import {
  Catalog,
  claimsOfNode,
  NodeOutside,
  type PreparedWorkflow,
  urlPathOf,
  type WorkflowDocument,
} from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { type PreparedNode, toNodeError } from '@millrace/node-kit';
import { Outbound } from '@millrace/outbound';
import { Log } from '@millrace/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';

const CALL_LIMIT_MS = 30_000;

interface Registration {
  prepared: PreparedNode;
  url: string;
  /** The same for one that replaces it at the service. */
  place: string;
}

/** Tells services, such as Telegram, where a published trigger takes their events. */
@Injectable()
export class Registrations {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly outbound: Outbound,
    private readonly log: Log,
  ) {}

  /** Before the workflow is stored as published, so that a service's refusal refuses that. */
  async register(workflow: PreparedWorkflow): Promise<void> {
    for (const registration of this.#in(workflow)) {
      await this.#call('register', registration).catch((thrown: unknown) => {
        const problem = { path: 'nodes', node: registration.prepared.node.name, message: toNodeError(thrown).message };
        throw ApiError.listing(400, 'not_publishable', 'The workflow cannot be published', [problem]);
      });
    }
  }

  /** After a change is stored. A service that cannot be reached does not keep a workflow published. */
  async unregisterRest(before: WorkflowDocument, after: WorkflowDocument): Promise<void> {
    const [old, kept] = await Promise.all([this.#of(before), this.#of(after)]);
    const gone = old.filter(({ place }) => !kept.some((each) => each.place === place));
    // Two credentials may be for one account, whose new registration would go with the old.
    const calls =
      gone.length === 0
        ? []
        : [...gone.map((each) => ['unregister', each] as const), ...kept.map((each) => ['register', each] as const)];
    for (const [hook, registration] of calls) {
      await this.#call(hook, registration).catch((error: unknown) =>
        this.log.warn(`A trigger's webhook failed to ${hook}`, error, { node: registration.prepared.node.name }),
      );
    }
  }

  async #of({ activeVersionId, live }: WorkflowDocument): Promise<Registration[]> {
    return activeVersionId === null ? [] : this.#in(await this.catalog.snapshot(live));
  }

  #in(workflow: PreparedWorkflow): Registration[] {
    const triggers = workflow.triggers('webhook').filter(({ type }) => type!.webhook!.register !== undefined);
    return triggers.flatMap((prepared) =>
      claimsOfNode(prepared)
        .slice(0, 1)
        .map((claim) => {
          const url = this.config.publicUrl + urlPathOf(claim);
          const ids = Object.values(prepared.node.credentials ?? {}).map(({ id }) => id);
          return { prepared, url, place: JSON.stringify([prepared.node.type, url, ids]) };
        }),
    );
  }

  async #call(
    hook: 'register' | 'unregister',
    { prepared: { node, type, parameters }, url }: Registration,
  ): Promise<void> {
    const outside = new NodeOutside(this.catalog, this.outbound, node, AbortSignal.timeout(CALL_LIMIT_MS));
    await type!.webhook![hook]?.(outside, parameters, url);
  }
}
