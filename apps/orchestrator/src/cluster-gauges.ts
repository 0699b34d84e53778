import { acceptedAt, mainLaneOf } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Metrics } from '@millrace/telemetry';
import { Injectable } from '@nestjs/common';
import { Lane } from './admission/lane.ts';

/** Counting reads one index entry for each. */
const MOST_COUNTED = 1_000_000;
/** One scrape asks for each gauge in turn. */
const FRESH_MS = 1000;

interface Load {
  backlog: number;
  running: number;
  ageSeconds: number;
}

/** Figures of the whole cluster, read from the store. Every orchestrator gives the same, so queries take their `max`. */
@Injectable()
export class ClusterGauges {
  #latest: { at: number; loads: Promise<Map<string, Load>> } | undefined;

  constructor(
    private readonly storage: Storage,
    private readonly metrics: Metrics,
  ) {
    const byWorkflow = (name: string, help: string, field: keyof Load): void =>
      metrics.gauge(name, help, ['workflow'], async () =>
        Array.from(await this.#loads(), ([workflow, load]) => [{ workflow }, load[field]]),
      );
    byWorkflow('cluster_backlog', 'Executions that wait for a slot or a key', 'backlog');
    byWorkflow('cluster_backlog_age_seconds', 'The age of the oldest of them', 'ageSeconds');
    byWorkflow('cluster_running', 'Executions that hold a slot', 'running');
    metrics.gauge('cluster_waiting', 'Executions that are suspended', [], async () => [
      [{}, await storage.executions.count({ statuses: ['waiting'] })],
    ]);
  }

  #loads(): Promise<Map<string, Load>> {
    if (!this.#latest || Date.now() - this.#latest.at > FRESH_MS)
      this.#latest = { at: Date.now(), loads: this.#read() };
    return this.#latest.loads;
  }

  async #read(): Promise<Map<string, Load>> {
    const { executions, cells } = this.storage;
    const loads = new Map<string, Load>();
    for (const name of await executions.lanes()) {
      const admitted = [...Lane.from(await cells.get(name)).slots.keys()];
      const [length, queued] = await Promise.all([
        executions.length(name, MOST_COUNTED),
        executions.queued(name, admitted, 1),
      ]);
      const [oldest] = queued;
      const workflow = this.metrics.workflow(mainLaneOf(name));
      const { backlog = 0, running = 0, ageSeconds = 0 } = loads.get(workflow) ?? {};
      loads.set(workflow, {
        backlog: backlog + Math.max(length - admitted.length, queued.length),
        running: running + admitted.length,
        // One that has been resumed may be weeks old, and has not queued for that long.
        ageSeconds: Math.max(ageSeconds, oldest?.seq === 0 ? (Date.now() - acceptedAt(oldest.id)) / 1000 : 0),
      });
    }
    return loads;
  }
}
