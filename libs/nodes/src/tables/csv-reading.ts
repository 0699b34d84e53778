import { type JsonObject, messageOf, NodeError, setOwn } from '@millrace/node-kit';
import { type Options, parse } from 'csv-parse/sync';
import { type ReadOptions, type Row, typedCell, uniqueNames } from './sheet.ts';

interface Line {
  /** Where the record ends, from 1. */
  line: number;
  cells: string[];
}

const DELIMITERS = [',', ';', '\t'];
const SAMPLE_RECORDS = 20;
const SEPARATOR_LINE = /^sep=(.)\r?\n/;
const FORM: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  skip_empty_lines: true,
  skip_records_with_empty_values: true,
};

/** Every value stays text. A row of another length than the first is an error. */
export function csvRecords(text: string, options: ReadOptions, warn: (message: string) => void): JsonObject[] {
  const { enabled = false, maxSkippedRecords = -1 } = options.skipRecordsWithErrors?.value ?? {};
  const faults: string[] = [];
  const lines = linesOf(text, options, enabled ? (fault) => faults.push(fault) : undefined);
  const [first] = lines;
  if (!first) return [];
  const hasHeader = options.headerRow !== false;
  if (hasHeader && !options.fromLine) refuseTitle(lines);
  const names = hasHeader ? uniqueNames(first.cells) : first.cells.map((_, column) => String(column));
  const most = options.maxRowCount && options.maxRowCount > 0 ? options.maxRowCount : Infinity;

  const records: JsonObject[] = [];
  for (const { line, cells } of lines.slice(hasHeader ? 1 : 0)) {
    if (records.length >= most) break;
    if (cells.length !== names.length) {
      const fault = `Line ${line} has ${cells.length} cells, but line ${first.line} has ${names.length}`;
      if (!enabled)
        throw new NodeError(`${fault}. Check the options "delimiter" and "fromLine", or set "skipRecordsWithErrors"`);
      faults.push(fault);
      continue;
    }
    const record: JsonObject = {};
    cells.forEach((cell, column) => (cell !== '' || options.includeEmptyCells) && setOwn(record, names[column]!, cell));
    records.push(hasHeader ? record : { row: record });
  }
  if (faults.length === 0) return records;
  const skipped = `${faults.length} rows of the CSV file could not be read. The first: ${faults[0]}`;
  if (maxSkippedRecords > 0 && faults.length > maxSkippedRecords) throw new NodeError(skipped);
  warn(skipped);
  return records;
}

/** As a spreadsheet program opens the file: rows may be ragged, and numbers are numbers unless `rawData` is on. */
export function csvSheet(text: string, options: ReadOptions): Row[] {
  return linesOf(text, { ...options, relaxQuotes: true }).map(({ line, cells }) => ({
    index: line - 1,
    cells: new Map(
      cells.flatMap((cell, column) => (cell === '' ? [] : [[column, options.rawData ? cell : typedCell(cell)]])),
    ),
  }));
}

function linesOf(
  text: string,
  { delimiter, fromLine = 1, relaxQuotes }: ReadOptions,
  skip?: (fault: string) => void,
): Line[] {
  const declared = SEPARATOR_LINE.exec(text)?.[1];
  const form = { ...FORM, from_line: Math.max(fromLine, declared ? 2 : 1) };
  const lines: Line[] = [];
  try {
    parse(text, {
      ...form,
      delimiter: delimiter?.replace('\\t', '\t') || declared || likelyDelimiter(text, form),
      relax_quotes: relaxQuotes,
      skip_records_with_error: skip !== undefined,
      on_skip: (error) => void skip?.(messageOf(error)),
      on_record: (cells, { lines: line }) => void lines.push({ line, cells }),
    });
  } catch (error) {
    throw new NodeError(
      `The CSV file cannot be read. ${messageOf(error)}. Check the options "delimiter" and "relaxQuotes"`,
    );
  }
  return lines;
}

/** The one that splits the first row and most of the next alike. Failing that, one that splits all rows under a title. */
function likelyDelimiter(text: string, form: Options): string {
  const sample = text.slice(0, 1 << 20);
  const scores = DELIMITERS.map((delimiter) => {
    const options = { ...form, delimiter, to: SAMPLE_RECORDS, relax_quotes: true, skip_records_with_error: true };
    const [first = 1, ...rest] = parse(sample, options).map((cells) => cells.length);
    if (first > 1) return 1 + rest.filter((width) => width === first).length - 1 / first;
    const table = rest.slice(
      Math.max(
        0,
        rest.findIndex((width) => width > 1),
      ),
    );
    return table.length > 1 && table.every((width) => width > 1 && width === table[0]) ? 0.1 : 0;
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))]!;
}

function refuseTitle([first, ...rest]: Line[]): void {
  const filled = ({ cells }: Line): number => cells.filter(Boolean).length;
  const likely = rest.slice(0, SAMPLE_RECORDS).find((line) => filled(line) > 1);
  if (!likely || filled(first!) > 1 || first!.cells[0] === '') return;
  const remedy = `If the header is on line ${likely.line}, set the option "fromLine" to ${likely.line}; else set "delimiter" and "fromLine"`;
  throw new NodeError(`Line ${first!.line} has one cell and looks like a title. ${remedy}`, {
    parameter: 'options.fromLine',
  });
}
