import { type JsonObject, NodeError, setOwn } from '@millrace/node-kit';
import { cellText, checkCellCount, type ReadOptions, type Row, uniqueNames } from './sheet.ts';

interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

const RANGE = /^([A-Z]{1,3})([1-9]\d*)(?::([A-Z]{1,3})([1-9]\d*)?)?$/;

export function columnIndex(letters: string): number {
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return column - 1;
}

/** A sheet's rows as the JSON of items. */
export function recordsOf(sheet: Row[], options: ReadOptions): JsonObject[] {
  if (sheet.length === 0) return [];
  const { top, left, bottom, right } = areaOf(sheet, options.range);
  const columns = Array.from({ length: right - left + 1 }, (_, offset) => left + offset);
  const rows = sheet.filter(
    ({ index, cells }) => index >= top && index <= bottom && cells.keys().some((at) => at >= left && at <= right),
  );
  checkCellCount(rows.length, columns.length);
  const empty = options.includeEmptyCells ? '' : undefined;

  if (options.headerRow === false) {
    // Without names a row's place is its meaning, so blank rows keep theirs.
    const [first, last] = [options.range ? top : sheet[0]!.index, Math.min(bottom, sheet.at(-1)!.index)];
    checkCellCount(last - first + 1, columns.length);
    const byIndex = new Map(rows.map(({ index, cells }) => [index, cells]));
    return Array.from({ length: last - first + 1 }, (_, offset) => {
      const row = columns.map((at) => byIndex.get(first + offset)?.get(at) ?? empty ?? null);
      return { row: row.slice(0, row.findLastIndex((cell) => cell !== null) + 1) };
    });
  }
  const [header, ...body] = rows;
  if (!header) return [];
  if (!options.range && header.cells.size === 1 && header.cells.has(left)) refuseTitle(body);
  const names = uniqueNames(columns.map((at) => cellText(header.shown?.(at) ?? header.cells.get(at) ?? '__EMPTY')));
  return body.map(({ cells }) => {
    const record: JsonObject = {};
    columns.forEach((at, offset) => {
      const cell = cells.get(at) ?? empty;
      if (cell !== undefined) setOwn(record, names[offset]!, cell);
    });
    return record;
  });
}

function refuseTitle(body: Row[]): void {
  const likely = body.slice(0, 10).find(({ cells }) => cells.size > 1);
  if (!likely) return;
  const remedy = `Set the option "range" to ${likely.index} to start at row ${likely.index + 1}, or to 0 to keep it as the header`;
  throw new NodeError(`The first row has one cell and looks like a title. ${remedy}`, { parameter: 'options.range' });
}

function areaOf(sheet: Row[], range = ''): Area {
  const used: Area = { top: 0, left: Infinity, bottom: Infinity, right: 0 };
  for (const { cells } of sheet) {
    for (const column of cells.keys()) {
      used.left = Math.min(used.left, column);
      used.right = Math.max(used.right, column);
    }
  }
  if (/^\d*$/.test(range)) return { ...used, top: Number(range) };
  const [, from, top, to, bottom = Infinity] = RANGE.exec(range.toUpperCase().replace(/[$\s]/g, '')) ?? [];
  if (!from) {
    throw new NodeError(`The range "${range}" is neither a count of rows nor of the form A1:C9`, {
      parameter: 'options.range',
    });
  }
  return {
    top: Number(top) - 1,
    left: columnIndex(from),
    bottom: Number(bottom) - 1,
    right: to ? columnIndex(to) : used.right,
  };
}
