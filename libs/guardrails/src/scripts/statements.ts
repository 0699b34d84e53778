/** Comments, quoted text and expressions, none of which says what a statement does. */
const NOISE = /--.*|\/\*[^]{0,2000}?\*\/|\{\{[^]{0,2000}?\}\}|'[^']*'|"[^"]*"|`[^`]*`/g;
const WRITES = /(?:^|[;()])\s*(?:insert|update|delete|merge)\s+[^\s(]/i;
const SELECTS = /(?:^|;)\s*(?:select|with)\b/i;
const GIVES_ROWS = /(?:^|;)\s*select\b|\b(?:returning|output)\b/i;
const AGGREGATES = /\b(?:count|sum|avg|min|max|exists|\w+_agg)\s*\(/i;
/** It takes one row, or its rows come from a function or another query. */
const MAY_GIVE_ONE = /\b(?:limit|top|first)\s+1\b|\bfrom\s+[\w.]*\(|\(\s*select\b/i;

function statementsIn(query: unknown): string {
  const words = typeof query === 'string' ? query.replace(/^=/, '').replace(NOISE, ' ? ') : '';
  return words.replace(/(^|;)[\s?]+/g, '$1');
}

/** What a SQL query does, as far as its words tell. One that always gives one row is `other`. */
export function roleOfQuery(query: unknown): 'write' | 'list' | 'lookup' | 'other' {
  const sql = statementsIn(query);
  if (WRITES.test(sql)) return 'write';
  const isOneRow = !/\bfrom\b/i.test(sql) || (AGGREGATES.test(sql) && !/\b(?:group\s+by|over)\b/i.test(sql));
  if (!SELECTS.test(sql) || isOneRow) return 'other';
  const [, condition = ''] = sql.split(/\bwhere\b/i);
  return MAY_GIVE_ONE.test(sql) || /(?<![<>!])=|like\b/i.test(condition) ? 'lookup' : 'list';
}

export function givesRows(query: unknown): boolean {
  return GIVES_ROWS.test(statementsIn(query));
}
