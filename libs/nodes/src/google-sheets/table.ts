import {
  choice,
  type Json,
  type JsonObject,
  NodeError,
  number,
  type Property,
  section,
  selector,
  shownWhen,
  text,
  toText,
} from '@millrace/node-kit';
import type { Rendering, Sheet } from './sheet.ts';

export interface Location {
  readRowsUntil?: string;
  headerRow?: number;
  firstDataRow?: number;
  range?: string;
}

export interface Row {
  number: number;
  cells: Json[];
}

export interface Table {
  /** Empty for a column without a heading. */
  columns: string[];
  rows: Row[];
}

export const rowNumbers = [
  number('headerRow', 'Row of the headings', 1),
  number('firstDataRow', 'First row of data', 2),
];

export const locationOption: Property = section('dataLocationOnSheet', 'Where the data is', 'values', [
  selector('rangeDefinition', 'Range', {
    detectAutomatically: 'Find it',
    specifyRange: 'By rows',
    specifyRangeA1: 'In A1 notation',
  }),
  choice(
    'readRowsUntil',
    'Read until',
    { lastRowInSheet: 'The last row', firstEmptyRow: 'The first empty row' },
    { rangeDefinition: ['detectAutomatically'] },
  ),
  ...shownWhen({ rangeDefinition: ['specifyRange'] }, rowNumbers),
  ...shownWhen({ rangeDefinition: ['specifyRangeA1'] }, [text('range', 'Range')]),
]);

export const renderings = (values: string, dates: string): Property[] => [
  choice(values, 'Values', { UNFORMATTED_VALUE: 'Plain', FORMATTED_VALUE: 'As shown', FORMULA: 'Formulas' }),
  choice(dates, 'Dates', { FORMATTED_STRING: 'As shown', SERIAL_NUMBER: 'Serial numbers' }),
];

export function isEmpty({ cells }: Row): boolean {
  return cells.every((cell) => cell === '');
}

/** Without a `headerRow`, the first row that has anything holds the headings. Empty rows are kept. */
export async function readTable(sheet: Sheet, location: Location = {}, rendering?: Rendering): Promise<Table> {
  const { range, headerRow, firstDataRow, readRowsUntil } = location;
  const first = Number(/^[A-Z]*(\d+)/i.exec(range ?? '')?.[1] ?? 1);
  const all = (await sheet.read(range, rendering)).map((cells, at) => ({ number: first + at, cells }));
  const header = all.find((row) => (headerRow ? row.number === headerRow : !isEmpty(row)));
  const rows = all.filter(({ number }) => number >= (firstDataRow ?? (header?.number ?? 0) + 1));
  const end = readRowsUntil === 'firstEmptyRow' ? rows.findIndex(isEmpty) : -1;
  return { columns: header?.cells.map(toText) ?? [], rows: end === -1 ? rows : rows.slice(0, end) };
}

/** A value without a heading is kept as `col_<number>`. */
export function recordOf({ columns }: Table, { cells }: Row): JsonObject {
  const entries = Array.from(
    { length: Math.max(columns.length, cells.length) },
    (_, at) => [columns[at], cells[at] ?? '', at] as const,
  );
  return Object.fromEntries(
    entries.flatMap(([name, value, at]) => (name || value !== '' ? [[name || `col_${at + 1}`, value]] : [])),
  );
}

export function missingColumn(name: string, columns: string[]): NodeError {
  return new NodeError(`The sheet has no column "${name}"`, {
    description: `Its columns are: ${columns.filter(Boolean).join(', ')}.`,
  });
}

/** Gives a row's text in that column. `row_number` is a column too. */
export function columnReader({ columns }: Pick<Table, 'columns'>, name: string): (row: Row) => string {
  const at = columns.indexOf(name);
  if (at !== -1) return ({ cells }) => toText(cells[at]);
  if (name === 'row_number') return ({ number }) => String(number);
  throw missingColumn(name, columns);
}
