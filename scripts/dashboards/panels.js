// Grafana's JSON model, as far as the dashboards use it.
const GRID_COLUMNS = 24;
const HEIGHTS = { stat: 4, timeseries: 8 };
const SOURCE = { type: 'prometheus', uid: '${source}' };

/** A metric of the chosen installation. */
export const series = (name, ...matchers) => `${name}{${['job="$job"', ...matchers].join(', ')}}`;
const by = (labels) => (labels ? ` by (${labels}) ` : '');

export const perSecond = (metric, labels) => `sum${by(labels)}(rate(${metric}[$__rate_interval]))`;
export const inRange = (metric) => `round(sum(increase(${metric}[$__range])))`;
export const quantile = (rank, buckets, label) =>
  `histogram_quantile(${rank}, ${perSecond(buckets, label ? `le, ${label}` : 'le')})`;
export const quantiles = (buckets) => ({ median: quantile(0.5, buckets), p99: quantile(0.99, buckets) });
/** Every orchestrator gives the whole cluster's figure. */
export const once = (metric) => `max by (workflow) (${metric})`;
/** A labelled series does not exist until it has something to show. Nothing is shown if no process is scraped. */
export const orZero = (query) => `${query} or 0 * max(${series('up')} == 1)`;

export const executionsLink = (title, query) => ({
  title,
  url: `\${millrace:raw}/executions?${query}`,
  targetBlank: true,
});

function panel(type, title, unit, queries, links, options) {
  const targets = Object.entries(queries).map(([legendFormat, expr], at) => ({
    refId: String.fromCharCode(65 + at),
    expr,
    legendFormat,
    instant: type === 'stat',
    range: type !== 'stat',
  }));
  const defaults = { unit, min: 0, color: { mode: 'palette-classic' }, links };
  return { type, title, datasource: SOURCE, targets, options, fieldConfig: { defaults, overrides: [] } };
}

export const figure = (title, unit, query, links = []) =>
  panel('stat', title, unit, { [title]: query }, links, { colorMode: 'none', graphMode: 'none' });

/** `queries` maps each legend to its query. */
export const graph = (title, unit, queries, links = []) =>
  panel('timeseries', title, unit, queries, links, { tooltip: { mode: 'multi', sort: 'desc' } });

export const choice = (name, label, metric) => ({
  type: 'query',
  name,
  label,
  datasource: SOURCE,
  query: `label_values(${metric}, ${name})`,
  refresh: 2,
  sort: 1,
});

function layOut(rows) {
  let y = 0;
  return rows.flatMap((row) => {
    const [w, h] = [GRID_COLUMNS / row.length, HEIGHTS[row[0].type]];
    y += h;
    return row.map((each, at) => ({ ...each, gridPos: { x: at * w, y: y - h, w, h } }));
  });
}

export function dashboard({ name, title, variables = [], rows }) {
  return {
    uid: `millrace-${name}`,
    title: `Millrace: ${title}`,
    tags: ['millrace'],
    schemaVersion: 39,
    graphTooltip: 1,
    refresh: '30s',
    time: { from: 'now-1h', to: 'now' },
    links: [{ type: 'dashboards', title: 'Millrace', tags: ['millrace'], includeVars: true, keepTime: true }],
    templating: {
      list: [
        { type: 'datasource', name: 'source', label: 'Prometheus', query: 'prometheus' },
        choice('job', 'Installation', 'millrace_repairs_total'),
        ...variables,
        // The chart puts its own address here.
        { type: 'textbox', name: 'millrace', label: 'Editor address', query: 'http://127.0.0.1:5678' },
      ],
    },
    panels: layOut(rows).map((each, at) => ({ id: at + 1, ...each })),
  };
}
