import {
  anyValue,
  choice,
  collection,
  flag,
  type NodeDescription,
  number,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { encodingOption, type TextOptions } from '../files/text.ts';
import { readOptions } from '../tables/reading.ts';
import type { ReadOptions } from '../tables/sheet.ts';

export type ValueOperation = 'text' | 'xml' | 'fromJson' | 'fromIcs' | 'binaryToPropery';

export interface PdfOptions {
  joinPages?: boolean;
  maxPages?: number;
  password?: string;
}

export interface ExtractParameters {
  operation: 'csv' | 'xlsx' | 'xls' | 'html' | 'pdf' | ValueOperation;
  binaryPropertyName: unknown;
  destinationKey: string;
  options: ReadOptions & TextOptions & PdfOptions & { keepSource?: 'json' | 'binary' | 'both' };
}

const keepSource = choice('keepSource', 'Keep of the Input', { json: 'JSON', binary: 'The File', both: 'Both' });

export const description: NodeDescription = {
  name: 'n8n-nodes-base.extractFromFile',
  displayName: 'Extract From File',
  description: 'Reads the rows, text or data in a file.',
  version: [1, 1.1],
  properties: [
    selector('operation', 'Operation', {
      csv: 'CSV',
      xlsx: 'XLSX',
      xls: 'XLS (only a file that is in fact XLSX or CSV)',
      html: 'HTML Table',
      pdf: 'PDF',
      text: 'Text',
      xml: 'XML as Text',
      fromJson: 'JSON',
      fromIcs: 'Calendar',
      binaryToPropery: 'To Base64',
    }),
    anyValue('binaryPropertyName', 'Input File', 'data'),
    ...shownWhen({ operation: ['csv', 'xlsx', 'xls', 'html'] }, [collection('options', 'Options', readOptions)]),
    ...shownWhen({ operation: ['pdf'] }, [
      collection('options', 'Options', [
        flag('joinPages', 'Join Pages', true),
        number('maxPages', 'Most Pages'),
        text('password', 'Password'),
        keepSource,
      ]),
    ]),
    ...shownWhen({ operation: ['text', 'xml', 'fromJson', 'fromIcs', 'binaryToPropery'] }, [
      requiredText('destinationKey', 'Output Field', 'data'),
      collection('options', 'Options', [encodingOption, flag('stripBOM', 'Drop a Byte Order Mark', true), keepSource]),
    ]),
  ],
};
