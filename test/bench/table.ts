export interface Result {
  server: string;
  workload: string;
  perSecond: number;
  p50Ms: number;
}

/** These take one request at a time, so their figure is its time. */
const TIMED = new Set(['items', 'loop']);

function cellOf(result: Result, baseline: Result | undefined): string {
  const timed = TIMED.has(result.workload);
  const figure = Math.round(timed ? result.p50Ms : result.perSecond).toLocaleString('en') + (timed ? ' ms' : '/s');
  if (!baseline || baseline === result) return figure;
  return `${figure} (${(timed ? baseline.p50Ms / result.p50Ms : result.perSecond / baseline.perSecond).toFixed(1)}x)`;
}

/** Markdown: a row for each workload, a column for each server, and how many times faster than n8n it is. */
export function tableOf(results: Result[]): string {
  const head = ['Workload', ...new Set(results.map(({ server }) => server))];
  const body = [...Map.groupBy(results, ({ workload }) => workload)].map(([workload, row]) => {
    const baseline = row.find(({ server }) => server === 'n8n');
    return [workload, ...row.map((result) => cellOf(result, baseline))];
  });
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((row) => row[column]!.length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}
