import {
  choice,
  collection,
  flag,
  type NodeDescription,
  type Property,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { encodingOption, type TextOptions } from '../files/text.ts';
import { type TableFormat, writeOptions, type WriteOptions } from '../tables/writing.ts';
import { type EventParameters, eventProperties } from './calendar-description.ts';

export interface ConvertParameters extends EventParameters {
  operation: TableFormat | 'toBinary' | 'toText' | 'toJson' | 'iCal';
  binaryPropertyName: string;
  sourceProperty: string;
  mode?: 'once' | 'each';
  options: WriteOptions & TextOptions & { mimeType?: string; format?: boolean; dataIsBase64?: boolean };
}

const textOptions = [encodingOption, flag('addBOM', 'Add a Byte Order Mark')];

function optionsOf(operation: string[], options: Property[]): Property[] {
  return shownWhen({ operation }, [collection('options', 'Options', [text('fileName', 'File Name'), ...options])]);
}

export const description: NodeDescription = {
  name: 'n8n-nodes-base.convertToFile',
  displayName: 'Convert to File',
  description: 'Writes items, or a field of each, to a file.',
  version: [1, 1.1],
  properties: [
    selector('operation', 'Operation', {
      csv: 'CSV',
      xlsx: 'XLSX',
      html: 'HTML Table',
      toJson: 'JSON',
      toText: 'Text',
      toBinary: 'From Base64',
      iCal: 'Calendar Event',
    }),
    requiredText('binaryPropertyName', 'Output File', 'data'),
    ...shownWhen({ operation: ['toBinary', 'toText'] }, [requiredText('sourceProperty', 'Input Field')]),
    {
      ...choice(
        'mode',
        'Mode',
        { once: 'All Items in One File', each: 'A File for Each Item' },
        { operation: ['toJson'] },
      ),
      noDataExpression: true,
    },
    ...optionsOf(['csv', 'xlsx', 'html'], writeOptions),
    ...optionsOf(['toText'], textOptions),
    ...optionsOf(['toJson'], [...textOptions, flag('format', 'Indent')]),
    ...optionsOf(
      ['toBinary'],
      [
        ...textOptions,
        text('mimeType', 'Media Type'),
        ...shownWhen({ '@version': [1] }, [flag('dataIsBase64', 'The Field Is Base64', true)]),
      ],
    ),
    ...shownWhen({ operation: ['iCal'] }, eventProperties),
  ],
};
