import { Catalog } from '@millrace/catalog';
import { PULSES_KEPT_MS, Storage } from '@millrace/storage';
import { HEARTBEAT_MS, type Pulse, PULSE_MS, type WorkerPulse } from '@millrace/telemetry';
import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import * as answers from '../reference/editing-answers.ts';
import { Operation } from '../reference/operation.ts';
import { type Figures, figuresOf, type WorkerFigures, workerFiguresOf } from './figures.ts';

/** A point is shown when every process has had this long to store its part. */
const SETTLED_AFTER_MS = 700;

const overviewQuery = z.object({ since: z.coerce.number().int().min(0).default(0) });

type Workers = Record<string, WorkerFigures>;

interface Point {
  at: number;
  total: Figures;
  workflows: Record<string, Figures>;
  workers: Workers;
}

function pointOf(at: number, pulses: Pulse[], workers: Workers): Point {
  const groups = Map.groupBy(
    pulses.flatMap(({ workflows }) => Object.entries(workflows)),
    ([id]) => id,
  );
  const byWorkflow = Array.from(groups, ([id, entries]) => [id, entries.map(([, pulse]) => pulse)] as const);
  const workflows = Object.fromEntries(byWorkflow.map(([id, own]) => [id, figuresOf([own])]));
  return { at, total: figuresOf(byWorkflow.map(([, own]) => own)), workflows, workers };
}

@Controller('api/v1/overview')
export class OverviewController {
  constructor(
    private readonly storage: Storage,
    private readonly catalog: Catalog,
  ) {}

  @Get()
  @Operation('Read rates, failures, latency and backlog of the last 15 minutes, or since a time', answers.overview)
  async overview(@Query({ schema: overviewQuery }) { since }: z.infer<typeof overviewQuery>): Promise<object> {
    const now = Date.now();
    const last = Math.floor((now - SETTLED_AFTER_MS) / PULSE_MS) * PULSE_MS;
    const first = Math.min(
      Math.max(Math.floor(since / PULSE_MS + 1) * PULSE_MS, last - PULSES_KEPT_MS + PULSE_MS),
      last,
    );
    const points = await this.#points(first, last);
    const ids = new Set([
      ...(await this.catalog.published()),
      ...points.flatMap(({ workflows }) => Object.keys(workflows)),
    ]);
    const workflows = await Promise.all(Array.from(ids, (id) => this.#standing(id, points.at(-1)!)));
    return { now, stepMs: PULSE_MS, points: points.filter(({ at }) => at > since), workflows: workflows.flat() };
  }

  async #points(first: number, last: number): Promise<Point[]> {
    const pulses = Map.groupBy(
      await Array.fromAsync(this.storage.pulses.from<Pulse>(first - HEARTBEAT_MS)),
      ({ at }) => at,
    );
    const seen = new Map<string, { at: number; worker: WorkerPulse }>();
    const points: Point[] = [];
    for (let at = first - HEARTBEAT_MS; at <= last; at += PULSE_MS) {
      const own = pulses.get(at) ?? [];
      for (const worker of own.flatMap((pulse) => pulse.worker ?? [])) seen.set(worker.name, { at, worker });
      const alive = [...seen].filter(([, latest]) => at - latest.at <= HEARTBEAT_MS);
      const workers = alive.map(
        ([name, { worker, at: reportedAt }]) =>
          [name, workerFiguresOf(reportedAt < at ? { name, steps: 0, busy: 0, slots: worker.slots } : worker)] as const,
      );
      if (at >= first) points.push(pointOf(at, own, Object.fromEntries(workers)));
    }
    return points;
  }

  async #standing(id: string, latest: Point): Promise<object[]> {
    const workflow = await this.catalog.live(id);
    if (!workflow) return [];
    const { running = 0, backlog = 0, backlogAgeMs = 0 } = latest.workflows[id] ?? {};
    const { name, active, settings } = workflow.snapshot;
    return [{ id, name, active, paused: settings.paused === true, running, backlog, backlogAgeMs }];
  }
}
