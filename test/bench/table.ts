export interface Result {
  server: string;
  workload: string;
  perSecond: number;
  p50Ms: number;
  p99Ms: number;
  cpuMs?: number;
}

/** These take one request at a time, so their figure is its time. */
const TIMED = new Set(['items', 'loop']);

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
}

export function shown(value: number): string {
  return value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

export function markdown(head: string[], body: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((row) => row[column]!.length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}

const figuresOf = (rounds: Result[]): number[] =>
  rounds.map((each) => (TIMED.has(each.workload) ? each.p50Ms : each.perSecond));

/** How many times faster than n8n, by their medians. */
export function ratioOf(rounds: Result[], all: Result[]): number | undefined {
  const { workload } = rounds[0]!;
  const baseline = all.filter((each) => each.server === 'n8n' && each.workload === workload);
  if (baseline.length === 0) return undefined;
  return (median(figuresOf(rounds)) / median(figuresOf(baseline))) ** (TIMED.has(workload) ? -1 : 1);
}

/** The rounds of each server, workload by workload. */
export function groupsOf(results: Result[]): Result[][] {
  return [...Map.groupBy(results, ({ workload }) => workload).values()].flatMap((same) => [
    ...Map.groupBy(same, ({ server }) => server).values(),
  ]);
}

export function tableOf(results: Result[]): string {
  const body = groupsOf(results).map((rounds) => {
    const { workload, server } = rounds[0]!;
    const figures = figuresOf(rounds);
    const ms = (field: 'p50Ms' | 'p99Ms' | 'cpuMs'): string =>
      rounds[0]![field] === undefined ? '' : `${shown(median(rounds.map((each) => each[field]!)))} ms`;
    return [
      workload,
      server,
      shown(median(figures)) + (TIMED.has(workload) ? ' ms' : '/s'),
      `${shown(Math.min(...figures))} to ${shown(Math.max(...figures))}`,
      server === 'n8n' ? '' : (ratioOf(rounds, results)?.toFixed(1) ?? ''),
      ...(['p50Ms', 'p99Ms', 'cpuMs'] as const).map(ms),
    ];
  });
  return markdown(['Workload', 'Server', 'Median', 'Spread', 'Ratio', 'p50', 'p99', 'CPU each'], body);
}
