// A turn is one poll, or one spell of listening. The orchestrator that wins the trigger's lease takes it, and renews the
// lease meanwhile. When that one dies, another takes over as the lease runs out.

import { hash } from 'node:crypto';
import { Catalog, NodeOutside, type PreparedWorkflow, sourceKeyOf, type SourceState } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import type { PollingTrigger, PreparedNode, SourceContext, StreamingTrigger } from '@millrace/node-kit';
import { Outbound } from '@millrace/outbound';
import { Storage } from '@millrace/storage';
import { Log } from '@millrace/telemetry';
import { messageOf, NodeError, Outage } from '@millrace/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { EventStarts } from './event-starts.ts';
import { Lease, LEASE_MS, Overtaken } from './lease.ts';

const LONGEST_PAUSE_MS = 5 * 60_000;
/** A listener that has lasted this long counts as mended. */
const STEADY_MS = 30_000;
const MENDED = { failures: 0, error: undefined, failedWith: undefined };

export interface Published {
  prepared: PreparedNode;
  since: number;
  /** Stands for all that a turn reads when it begins. */
  settings: string;
  /** It changes during a turn when another part of the workflow is published. */
  workflow: PreparedWorkflow;
}

function credentialIdsOf({ node, traits }: PreparedNode): string {
  return (traits.credentials ?? []).map((type) => node.credentials?.[type]?.id).join();
}

/** How often a trigger polls has no bearing on what it has seen. */
function identityOf(prepared: PreparedNode): string {
  const { pollTimes: _times, ...parameters } = prepared.parameters;
  return hash('sha256', JSON.stringify([prepared.node.type, parameters, credentialIdsOf(prepared)]), 'base64url');
}

@Injectable()
export class SourceTurns {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly outbound: Outbound,
    private readonly starts: EventStarts,
    private readonly log: Log,
  ) {}

  /** Takes a turn if one is due. Gives the time to ask again. */
  async offer(published: Published, signal: AbortSignal): Promise<number> {
    const { prepared, workflow, since } = published;
    const key = sourceKeyOf(workflow, prepared);
    const cell = await this.storage.cells.get(key);
    const stored = cell && (JSON.parse(cell.text) as SourceState);
    const identity = identityOf(prepared);
    const state = stored?.identity === identity ? stored : { identity, since, heldUntil: 0, failures: 0 };
    const dueAt = this.#dueAt(published, state);
    if (dueAt > Date.now()) return dueAt;
    // Each orchestrator learns of a change within moments, but one that has not yet must not undo it.
    if (stored && stored.identity !== identity && stored.since > since) return Date.now() + LEASE_MS;

    const lease = new Lease(this.storage.cells, key, cell?.version, state);
    try {
      await lease.write({ failedWith: undefined });
      await lease.write(await this.#take(published, lease, signal));
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    }
    return Date.now();
  }

  #dueAt(published: Published, { heldUntil, polledAt, failures, failedWith, since }: SourceState): number {
    if (failedWith && failedWith !== published.settings) return 0;
    if (polledAt === undefined || failures > 0) return heldUntil;
    return Math.max(heldUntil, this.#nextPoll(published, polledAt, since));
  }

  #nextPoll({ prepared, workflow }: Published, polledAt: number, since: number): number {
    const { trigger } = prepared.type!;
    if (trigger?.on !== 'poll') return 0;
    const at = trigger.next(prepared.parameters, polledAt, {
      timezone: workflow.timezone(this.config.timezone),
      since,
    });
    if (at > polledAt) return at;
    throw new NodeError(`The node type "${prepared.node.type}" gave no later time for its next poll`);
  }

  /** Gives what to store when it is over. */
  async #take(published: Published, lease: Lease, unpublished: AbortSignal): Promise<Partial<SourceState>> {
    const { node, type } = published.prepared;
    const trigger = type!.trigger as PollingTrigger<unknown> | StreamingTrigger<unknown>;
    const turn = new AbortController();
    const signal = AbortSignal.any([unpublished, turn.signal]);
    const startedAt = Date.now();
    const renewal = setInterval(() => {
      const isSteady = trigger.on === 'stream' && Date.now() - startedAt > STEADY_MS;
      lease.write(isSteady ? MENDED : {}).catch((error: unknown) => turn.abort(error));
    }, LEASE_MS / 4);
    try {
      const context = this.#contextOf(published, lease, signal);
      await (trigger.on === 'poll' ? trigger.poll(context) : trigger.listen(context));
      if (trigger.on === 'stream') throw new NodeError('The trigger has stopped listening');
      // A package's faulty schedule must fail here, where it is reported and backed off from.
      this.#nextPoll(published, startedAt, lease.state.since);
      return { ...MENDED, heldUntil: 0, polledAt: startedAt };
    } catch (error) {
      if (signal.aborted || error instanceof Outage) return { heldUntil: 0 };
      this.log.warn('A trigger has failed', error, {
        workflowId: published.workflow.snapshot.workflowId,
        node: node.name,
      });
      const failures = lease.state.failures + 1;
      const askedMs = (error instanceof NodeError && error.details.leastDelayMs) || 0;
      const pauseMs = Math.max(askedMs, Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS));
      return { failures, error: messageOf(error), failedWith: published.settings, heldUntil: Date.now() + pauseMs };
    } finally {
      clearInterval(renewal);
      turn.abort();
    }
  }

  #contextOf(published: Published, lease: Lease, signal: AbortSignal): SourceContext<unknown> {
    const { prepared } = published;
    const { node, parameters } = prepared;
    const outside = new NodeOutside(this.catalog, this.outbound, node, signal);
    const scope = `${sourceKeyOf(published.workflow, prepared)} ${credentialIdsOf(prepared)}`;
    return {
      credential: (type) => outside.credential(type),
      http: (request) => outside.http(request),
      withClient: (credential, use) => outside.withClient(credential, use),
      parameters,
      version: node.typeVersion,
      since: lease.state.since,
      get position() {
        return lease.state.position;
      },
      signal,
      emit: async (executions, position) => {
        signal.throwIfAborted();
        await this.starts.start(
          { workflow: published.workflow, trigger: node.name, scope, confirm: () => lease.write() },
          executions,
        );
        if (position !== undefined) await lease.write({ position });
      },
    };
  }
}
