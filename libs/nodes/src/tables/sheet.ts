import { type Json, type JsonObject, NodeError } from '@millrace/node-kit';
import { leavesOf } from '../lists/leaves.ts';

export type Cell = string | number | boolean;

/** A row that has cells. Rows and columns count from 0. */
export interface Row {
  index: number;
  cells: Map<number, Cell>;
  /** The text that a date cell shows. */
  shown?: (column: number) => string | undefined;
}

/** The options of every node that reads a table. */
export interface ReadOptions {
  headerRow?: boolean;
  includeEmptyCells?: boolean;
  encoding?: string;
  // CSV.
  delimiter?: string;
  fromLine?: number;
  maxRowCount?: number;
  relaxQuotes?: boolean;
  skipRecordsWithErrors?: { value?: { enabled: boolean; maxSkippedRecords?: number } };
  // Sheets.
  range?: string;
  rawData?: boolean;
  sheetName?: string;
}

/** One far cell makes a huge rectangle of a small file, so filled-in rectangles are counted before they are made. */
const MAX_CELLS = 20_000_000;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;

export function checkCellCount(rows: number, columns: number): void {
  if (rows * columns <= MAX_CELLS) return;
  throw new NodeError(`The table has ${rows} rows of ${columns} columns, and the limit is ${MAX_CELLS} cells`);
}

/** Text that spells a number, as that number. Leading zeros, and digits that a double cannot hold, stay text. */
export function numberOrText(text: string): Cell {
  const number = NUMBER.test(text) ? Number(text) : NaN;
  return Number.isFinite(number) && (Number.isSafeInteger(number) || !/^-?\d+$/.test(text)) ? number : text;
}

/** For formats whose cells have no type of their own. */
export function typedCell(text: string): Cell {
  return text === 'TRUE' || text === 'FALSE' ? text === 'TRUE' : numberOrText(text);
}

/** A repeated name gets `_1`, `_2` and so on. */
export function uniqueNames(names: string[]): string[] {
  const taken = new Set(names);
  const repeats = new Map<string, number>();
  return names.map((name) => {
    let count = repeats.get(name);
    if (count === undefined) count = 0;
    else
      do count++;
      while (taken.has(`${name}_${count}`));
    repeats.set(name, count);
    const unique = count === 0 ? name : `${name}_${count}`;
    taken.add(unique);
    return unique;
  });
}

/** A header row, and a row for each item. Nested values get dotted columns. */
export function tableOf(objects: JsonObject[], withHeader = true): Exclude<Json, object>[][] {
  const leaves = objects.map(leavesOf);
  const names = new Set<string>();
  for (const row of leaves) for (const name of row.keys()) names.add(name);
  checkCellCount(leaves.length, names.size);
  const header = [...names];
  const rows = leaves.map((row) => header.map((name) => row.get(name) ?? null));
  return withHeader ? [header, ...rows] : rows;
}

export function cellText(value: Cell | null): string {
  return typeof value === 'boolean' ? String(value).toUpperCase() : String(value ?? '');
}
