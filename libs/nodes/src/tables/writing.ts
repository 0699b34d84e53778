import { flag, type Item, type NodeContext, type Property, text } from '@millrace/node-kit';
import { escapeMarkup } from '../html/escape.ts';
import { type Cell, cellText, tableOf } from './sheet.ts';
import { xlsxOf } from './xlsx-writing.ts';

export type TableFormat = 'csv' | 'xlsx' | 'html';

export interface WriteOptions {
  fileName?: string;
  headerRow?: boolean;
  delimiter?: string;
  sheetName?: string;
}

const MEDIA_TYPES: Record<TableFormat, string> = {
  csv: 'text/csv',
  html: 'text/html',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};
const FORMULA = /^[\t\r]*[=@+-]/;
const NUMBER_OR_PHONE = /^[+-][\d\s().,/-]*$|^[+-]\d+(?:\.\d+)?e[+-]?\d+$/i;

export const writeOptions: Property[] = [
  flag('headerRow', 'Write a Header', true),
  text('delimiter', 'CSV: Delimiter', ','),
  text('sheetName', 'XLSX: Sheet', 'Sheet'),
  flag('compression', 'XLSX: Compress (always done)', true),
];

/** One item that holds all input items as a file, under `key`. */
export async function writeTable(
  { items, files }: NodeContext<unknown>,
  format: TableFormat,
  key: string,
  options: WriteOptions & { fileName: string },
): Promise<Item> {
  const table = tableOf(
    items.map(({ json }) => json),
    options.headerRow,
  );
  const content = await contentOf(table, format, options);
  const file = await files.write(content, { fileName: options.fileName, mimeType: MEDIA_TYPES[format] });
  return { json: {}, binary: { [key]: file }, pairedItem: items.map((_, item) => ({ item })) };
}

function contentOf(
  table: (Cell | null)[][],
  format: TableFormat,
  options: WriteOptions,
): Uint8Array | Promise<Uint8Array> {
  switch (format) {
    case 'xlsx':
      return xlsxOf(table, options.sheetName || 'Sheet');
    case 'csv': {
      const delimiter = options.delimiter?.replace('\\t', '\t') || ',';
      return Buffer.from(
        `\uFEFF${table.map((row) => row.map((cell) => csvCell(cell, delimiter)).join(delimiter)).join('\n')}`,
      );
    }
    case 'html': {
      const rows = table.map(
        (row) => `<tr>${row.map((cell) => `<td>${escapeMarkup(cellText(cell))}</td>`).join('')}</tr>`,
      );
      return Buffer.from(
        `<!DOCTYPE html><html><head><meta charset="utf-8"/></head><body><table>${rows.join('')}</table></body></html>`,
      );
    }
  }
}

function csvCell(cell: Cell | null, delimiter: string): string {
  const isFormula = typeof cell === 'string' && FORMULA.test(cell) && !NUMBER_OR_PHONE.test(cell);
  const content = isFormula ? `'${cell}` : cellText(cell);
  return content.includes(delimiter) || /["\r\n]/.test(content) ? `"${content.replaceAll('"', '""')}"` : content;
}
