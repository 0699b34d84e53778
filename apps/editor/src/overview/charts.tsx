import type { ReactNode } from 'react';
import { compact, duration } from '../ui/format.ts';
import { Chart, type Series } from './chart.tsx';
import { type Figures, figuresIn, type Overview, type Point, type WorkerFigures } from './readings.ts';

const COLOURS = ['accent', 'blue', 'violet', 'warning', 'error', 'muted'].map((name) => `var(--${name})`);

export function Charts({
  overview,
  spanMs,
  workflowId,
}: {
  overview: Overview;
  spanMs: number;
  workflowId?: string;
}): ReactNode {
  const { now, stepMs, points } = overview;
  const byTime = new Map(points.map((point) => [point.at, point]));
  const newest = points.at(-1)?.at ?? now;
  // While reports come, the lines end at the last one. When they stop, time goes on.
  const end = newest + Math.max(0, Math.floor((now - newest) / stepMs) - 3) * stepMs;
  const times = Array.from({ length: spanMs / stepMs + 1 }, (_, index) => end - spanMs + index * stepMs);
  const line = (name: string, colour: number, of: (point: Point | undefined) => number | null): Series => ({
    name,
    colour: COLOURS[colour % COLOURS.length]!,
    values: times.map((at) => of(byTime.get(at))),
  });
  const figure = (point: Point | undefined, name: keyof Figures): number | null =>
    (point && figuresIn(point, workflowId)?.[name]) ?? null;
  const perSecond = (amount: number | null | undefined): number => ((amount ?? 0) * 1000) / stepMs;
  const rate = (label: string, colour: number, name: keyof Figures): Series =>
    line(label, colour, (point) => perSecond(figure(point, name)));
  const workers = [
    ...new Set(points.filter(({ at }) => at >= times[0]!).flatMap((point) => Object.keys(point.workers))),
  ].sort();
  const byWorker = (of: (figures: WorkerFigures | undefined) => number | null): Series[] =>
    workers.map((name, index) => line(name, index, (point) => of(point?.workers[name])));
  const charts: [string, Series[], (value: number) => string][] = [
    ['Executions a second', [rate('Accepted', 1, 'accepted'), rate('Succeeded', 0, 'succeeded')], compact],
    ['Failures a second', [rate('Failed', 4, 'failed')], compact],
    [
      'Latency',
      (['p50', 'p95', 'p99'] as const).map((name, index) => line(name, index, (point) => figure(point, name))),
      duration,
    ],
    ['Backlog', [line('Queued', 3, (point) => figure(point, 'backlog') ?? 0)], compact],
    ['Age of the backlog', [line('Oldest', 3, (point) => figure(point, 'backlogAgeMs') ?? 0)], duration],
    ['Busy slots, by worker', byWorker((worker) => worker?.busy ?? 0), compact],
    ['Steps a second, by worker', byWorker((worker) => perSecond(worker?.steps)), compact],
    ['Failed nodes a second, by worker', byWorker((worker) => perSecond(worker?.failed)), compact],
    ['Time of a step at p95, by worker', byWorker((worker) => worker?.p95 ?? null), duration],
  ];
  return (
    <div className="charts">
      {charts.map(([title, series, format]) => (
        <Chart key={title} title={title} times={times} series={series} format={format} />
      ))}
    </div>
  );
}
