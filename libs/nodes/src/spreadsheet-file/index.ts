import {
  anyValue,
  type BinaryFile,
  choice,
  collection,
  mapItems,
  type NodeType,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { namedFile } from '../files/items.ts';
import { type Reading, readOptions, readTable } from '../tables/reading.ts';
import type { ReadOptions } from '../tables/sheet.ts';
import { type TableFormat, writeOptions, type WriteOptions, writeTable } from '../tables/writing.ts';

interface SpreadsheetParameters {
  operation: 'fromFile' | 'toFile';
  binaryPropertyName: unknown;
  fileFormat?: TableFormat | 'autodetect' | 'xls';
  options: ReadOptions & WriteOptions;
}

export const spreadsheetFile: NodeType<SpreadsheetParameters> = {
  description: {
    name: 'n8n-nodes-base.spreadsheetFile',
    displayName: 'Spreadsheet File',
    description: 'Reads or writes a table. Extract From File and Convert to File are its successors.',
    version: [1, 2],
    properties: [
      selector('operation', 'Operation', { fromFile: 'Read', toFile: 'Write' }),
      ...shownWhen({ operation: ['fromFile'] }, [
        anyValue('binaryPropertyName', 'Input File', 'data'),
        choice('fileFormat', 'Format', ['autodetect', 'csv', 'html', 'xlsx', 'xls'], { '@version': [2] }),
        collection('options', 'Options', readOptions),
      ]),
      ...shownWhen({ operation: ['toFile'] }, [
        requiredText('binaryPropertyName', 'Output File', 'data'),
        // A workflow that names no format means the legacy one, which must be refused rather than replaced.
        { ...choice('fileFormat', 'Format', ['xlsx', 'csv', 'html']), default: 'xls' },
        collection('options', 'Options', [text('fileName', 'File Name'), ...writeOptions]),
      ]),
    ],
  },
  async run(context) {
    if (context.typed.operation === 'toFile') {
      const { fileFormat, binaryPropertyName, options } = await context.parameters();
      const named = { ...options, fileName: options.fileName || `spreadsheet.${fileFormat}` };
      return { outputs: [[await writeTable(context, fileFormat as TableFormat, binaryPropertyName as string, named)]] };
    }
    return mapItems(context, (item, { binaryPropertyName, fileFormat, options }) => {
      const file = namedFile(item, binaryPropertyName);
      return readTable(file, readingOf(file, fileFormat), options, context);
    });
  },
};

/** Version 1 has no format, and opens CSV as a spreadsheet program does. */
function readingOf({ mimeType, fileExtension }: BinaryFile, format: SpreadsheetParameters['fileFormat']): Reading {
  if (format === 'csv' || format === 'html') return format;
  if (mimeType === 'text/html') return 'html';
  return format === 'autodetect' && (mimeType === 'text/csv' || fileExtension === 'csv') ? 'csv' : 'sheet';
}
