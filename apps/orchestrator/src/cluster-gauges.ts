import { Catalog } from '@millrace/catalog';
import { Sampler } from '@millrace/concurrency';
import { acceptedAt, mainLaneOf, TEST_LANE } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Metrics, MOST_WORKFLOWS, OTHER_WORKFLOWS } from '@millrace/telemetry';
import { Injectable } from '@nestjs/common';
import { Lane } from './admission/lane.ts';

/** Counting reads one index entry for each. */
const MOST_COUNTED = 1_000_000;
/** Resumed executions may be weeks old and have not queued for that long, so the age is that of the first new one. */
const LOOKED_AT = 16;

interface Load {
  backlog: number;
  running: number;
  /** When the oldest of the backlog was accepted. */
  since: number;
}

/** Figures of the whole cluster, read from the store. Every orchestrator gives the same, so queries take their `max`. */
@Injectable()
export class ClusterGauges {
  constructor(
    private readonly storage: Storage,
    private readonly catalog: Catalog,
    private readonly metrics: Metrics,
  ) {
    const loads = new Sampler(() => this.#read());
    const byWorkflow = (name: string, help: string, valueOf: (load: Load) => number): void =>
      metrics.gauge(name, help, ['workflow'], async () =>
        Array.from(await loads.get(), ([workflow, load]) => [{ workflow }, valueOf(load)]),
      );
    const age = ({ since }: Load): number => Math.max(Date.now() - since, 0) / 1000;
    byWorkflow('cluster_backlog', 'Executions that wait for a slot or a key', ({ backlog }) => backlog);
    byWorkflow('cluster_backlog_age_seconds', 'The age of the oldest of them', age);
    byWorkflow('cluster_running', 'Executions that hold a slot', ({ running }) => running);
    const waiting = new Sampler(() => storage.executions.count({ statuses: ['waiting'] }));
    metrics.gauge('cluster_waiting', 'Executions that are suspended', [], async () => [[{}, await waiting.get()]]);
  }

  async #read(): Promise<Map<string, Load>> {
    const { executions, cells } = this.storage;
    for (const id of await this.catalog.published()) this.metrics.expectExecutionsOf(id);
    const loads = new Map<string, Load>();
    for (const name of await executions.lanes()) {
      if (name === TEST_LANE) continue;
      const admitted = [...Lane.from(await cells.get(name)).slots.keys()];
      const [length, queued] = await Promise.all([
        executions.length(name, MOST_COUNTED),
        executions.queued(name, admitted, LOOKED_AT),
      ]);
      const oldest = queued.find(({ seq }) => seq === 0);
      // Lanes come in order, so all orchestrators draw this line at the same place.
      const workflow = loads.size < MOST_WORKFLOWS || loads.has(mainLaneOf(name)) ? mainLaneOf(name) : OTHER_WORKFLOWS;
      const { backlog = 0, running = 0, since = Infinity } = loads.get(workflow) ?? {};
      loads.set(workflow, {
        backlog: backlog + Math.max(length - admitted.length, queued.length),
        running: running + admitted.length,
        since: Math.min(since, oldest ? acceptedAt(oldest.id) : Infinity),
      });
    }
    return loads;
  }
}
