import {
  type BinaryFile,
  flag,
  type Item,
  type JsonObject,
  type NodeContext,
  NodeError,
  number,
  type Property,
  section,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { decodeStrictly, encodingOption } from '../files/text.ts';
import { htmlSheet } from './html-reading.ts';
import { recordsOf } from './records.ts';
import type { ReadOptions } from './sheet.ts';

/** `csv` keeps every value as text; `sheet` is a workbook, or CSV as a spreadsheet program opens it. */
export type Reading = 'csv' | 'html' | 'sheet';

const LEGACY_WORKBOOK = Buffer.from('d0cf11e0', 'hex');
const ZIP = Buffer.from('PK\x03\x04');

export const readOptions: Property[] = [
  flag('headerRow', 'The First Row Is a Header', true),
  flag('includeEmptyCells', 'Include Empty Cells'),
  encodingOption,
  text('delimiter', 'CSV: Delimiter (detected when not set)'),
  number('fromLine', 'CSV: Start at Line', 1),
  number('maxRowCount', 'CSV: Most Rows', -1),
  flag('relaxQuotes', 'CSV: Allow Quotes Inside Unquoted Cells'),
  flag('enableBOM', 'CSV: Drop a Byte Order Mark (always done)', true),
  section('skipRecordsWithErrors', 'CSV: Skip Rows with Errors', 'value', [
    flag('enabled', 'Enabled'),
    ...shownWhen({ enabled: [true] }, [number('maxSkippedRecords', 'Fail Beyond This Many', -1)]),
  ]),
  text('sheetName', 'Sheet'),
  text('range', 'Range, as A1:C9 or a Count of Rows to Skip'),
  flag('rawData', 'Raw Values'),
  flag('readAsString', 'Decode Text (always done)', true),
];

/** An item for each row. */
export async function readTable(
  file: BinaryFile,
  reading: Reading,
  options: ReadOptions,
  context: NodeContext<unknown>,
): Promise<Item[]> {
  const records = await recordsIn(await context.files.read(file), reading, options, (message) => context.warn(message));
  return records.map((json) => ({ json }));
}

async function recordsIn(
  content: Buffer,
  reading: Reading,
  options: ReadOptions,
  warn: (message: string) => void,
): Promise<JsonObject[]> {
  const start = content.subarray(0, 4);
  if (start.equals(LEGACY_WORKBOOK)) {
    throw new NodeError('The file is a legacy XLS workbook, or has a password. Neither is supported: save it as XLSX');
  }
  if (start.equals(ZIP)) {
    if (reading === 'csv') throw new NodeError('The file is a workbook or a zip archive, not CSV');
    return recordsOf(await (await import('./xlsx-reading.ts')).xlsxSheet(content, options, warn), options);
  }
  const source = await decodeStrictly(content, options);
  if (reading === 'html') return recordsOf(await htmlSheet(source, options), options);
  const { csvRecords, csvSheet } = await import('./csv-reading.ts');
  return reading === 'csv' ? csvRecords(source, options, warn) : recordsOf(csvSheet(source, options), options);
}
