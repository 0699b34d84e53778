import { attempt, type Outcome, type Task, toText } from '@millrace/node-kit';
import type { Parameters } from './description.ts';
import type { Sheet } from './sheet.ts';
import { columnReader, isEmpty, readTable, recordOf, type Row, type Table } from './table.ts';

/** Before this version, a filter gives its first match unless told otherwise. */
const ALL_MATCHES_VERSION = 4.5;

/** One reading of the sheet serves all the tasks. */
export async function read(sheet: Sheet, tasks: Task<Parameters>[], version: number): Promise<Outcome[]> {
  const { dataLocationOnSheet, outputFormatting } = tasks[0]!.parameters.options;
  const { general, date } = outputFormatting?.values ?? {};
  const table = await readTable(sheet, dataLocationOnSheet?.values, {
    valueRenderOption: general,
    dateTimeRenderOption: date,
  });
  const rows = table.rows.filter((row) => !isEmpty(row));
  const find = finderIn({ ...table, rows });

  return tasks.map(({ parameters: { filtersUI, combineFilters, options } }) =>
    attempt(() => {
      const found = (filtersUI.values ?? []).map(({ lookupColumn, lookupValue }) =>
        find(lookupColumn, toText(lookupValue)),
      );
      const firstOnly =
        version < ALL_MATCHES_VERSION ? options.returnAllMatches !== 'returnAllMatches' : options.returnFirstMatch;
      const joined = (a: Set<Row>, b: Set<Row>): Set<Row> =>
        combineFilters === 'AND' ? a.intersection(b) : a.union(b);
      const matches = found.length > 0 ? [...found.reduce(joined)].sort((a, b) => a.number - b.number) : rows;
      const kept = firstOnly && (found.length > 0 || options.returnFirstMatch) ? matches.slice(0, 1) : matches;
      return kept.map((row) => ({ json: { row_number: row.number, ...recordOf(table, row) } }));
    }),
  );
}

/** A column is indexed when it is first asked for. */
function finderIn(table: Table): (column: string, value: string) => Set<Row> {
  const indexes = new Map<string, Map<string, Row[]>>();
  return (column, value) => {
    if (!indexes.has(column)) indexes.set(column, Map.groupBy(table.rows, columnReader(table, column)));
    return new Set(indexes.get(column)!.get(value));
  };
}
