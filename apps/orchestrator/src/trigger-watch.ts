import { randomUUID } from 'node:crypto';
import { Catalog, type WatchedWorkflow } from '@millrace/catalog';
import type { Loop } from '@millrace/concurrency';
import { CONFIG, type Config } from '@millrace/config';
import type { Origin } from '@millrace/journal';
import { Disk, type PreparedNode } from '@millrace/node-kit';
import { Storage } from '@millrace/storage';
import { Log, Tracing } from '@millrace/telemetry';
import type { Json } from '@millrace/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { DerivedExecutions } from './derived-executions.ts';
import { Duties } from './duties.ts';

const INTERVAL_MS = 1000;

interface Progress {
  since: number;
  state: Json;
}

/** Starts the executions of schedules and other triggers that nobody calls. Progress is stored after its firings. */
@Injectable()
export class TriggerWatch {
  readonly #loop: Loop;
  /** When each trigger wants its next look. */
  #due = new Map<string, number>();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly derived: DerivedExecutions,
    private readonly log: Log,
    private readonly tracing: Tracing,
    duties: Duties,
  ) {
    this.#loop = duties.every(INTERVAL_MS, 'The trigger watch', () => this.#pass());
  }

  async #pass(): Promise<void> {
    const due = new Map<string, number>();
    const looks = (await this.catalog.watched()).flatMap((watched) =>
      watched.workflow.triggers('watch').map(async (trigger) => {
        const { workflowId } = watched.workflow.snapshot;
        const key = `${workflowId}/${encodeURIComponent(trigger.node.name)}`;
        let at = this.#due.get(`${key}@${watched.since}`) ?? 0;
        try {
          if (at <= Date.now()) at = await this.#look(key, watched, trigger);
          due.set(`${key}@${watched.since}`, at);
          this.#loop.runBy(at);
        } catch (error) {
          this.log.warn('A trigger could not be checked', error, { workflowId, node: trigger.node.name });
        }
      }),
    );
    await Promise.all(looks);
    this.#due = due;
  }

  /** Gives the time of the next look. */
  async #look(
    key: string,
    { workflow, since }: WatchedWorkflow,
    { type, node, parameters }: PreparedNode,
  ): Promise<number> {
    const cell = await this.storage.cells.get(key);
    const stored = cell && (JSON.parse(cell.text) as Progress);
    if (type?.trigger?.on !== 'watch' || (stored && stored.since > since)) return Infinity;
    const { firings, state, againAt } = await type.trigger.look({
      parameters,
      timezone: workflow.timezone(this.config.timezone),
      disk: new Disk(this.config),
      since,
      now: Date.now(),
      state: stored?.since === since ? stored.state : undefined,
    });

    const { workflowId } = workflow.snapshot;
    const starts = firings.map(({ at, key: name = '', items }) => {
      const span = this.tracing.tracer?.begin(node.name);
      span?.end(false, { 'millrace.workflow.id': workflowId });
      const origin: Origin = { workflowId, snapshot: workflow.id, mode: 'trigger', trace: span?.ref() };
      return this.derived.start(`${key}/${name}`, { at, origin, trigger: node.name, outputs: [items] });
    });
    await Promise.all(starts);
    const text = JSON.stringify({ since, state } satisfies Progress);
    // Losing means that another orchestrator has stored the same firings.
    if (text !== cell?.text) await this.storage.cells.swap(key, cell?.version, { version: randomUUID(), text });
    return againAt;
  }
}
