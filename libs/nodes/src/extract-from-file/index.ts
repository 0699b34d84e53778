import { isUtf8 } from 'node:buffer';
import {
  type Json,
  type JsonObject,
  mapItems,
  type NodeContext,
  NodeError,
  type NodeType,
  withField,
} from '@millrace/node-kit';
import { namedFile, withoutFile } from '../files/items.ts';
import { parseJsonFile } from '../files/json.ts';
import { decode, decodeStrictly, type TextOptions } from '../files/text.ts';
import { readTable } from '../tables/reading.ts';
import { description, type ExtractParameters, type ValueOperation } from './description.ts';
import { readPdf } from './pdf.ts';

export const extractFromFile: NodeType<ExtractParameters> = {
  description,
  run: (context) =>
    mapItems(context, async (item, { operation, binaryPropertyName: key, destinationKey, options }) => {
      const file = namedFile(item, key);
      if (operation === 'csv' || operation === 'html') return readTable(file, operation, options, context);
      if (operation === 'xlsx' || operation === 'xls') return readTable(file, 'sheet', options, context);

      const content = await context.files.read(file);
      const { keepSource } = options;
      const kept: JsonObject = keepSource === 'json' || keepSource === 'both' ? item.json : {};
      const binary =
        keepSource === 'binary' || keepSource === 'both' || typeof key !== 'string'
          ? item.binary
          : withoutFile(item, key);
      if (operation === 'pdf') return { json: { ...kept, ...(await readPdf(content, options)) }, binary };
      return { json: withField(kept, destinationKey, await valueOf(content, operation, options, context)), binary };
    }),
};

async function valueOf(
  content: Buffer,
  operation: ValueOperation,
  options: TextOptions,
  context: NodeContext<unknown>,
): Promise<Json> {
  switch (operation) {
    case 'binaryToPropery':
      return content.toString('base64');
    case 'text':
    case 'xml':
      if (!options.encoding && !isUtf8(content)) context.warn('The file is not UTF-8 text: set the option "encoding"');
      return decode(content, options);
    case 'fromJson':
      return content.length === 0 ? {} : parseJsonFile(await decodeStrictly(content, options));
    case 'fromIcs': {
      const text = await decodeStrictly(content, options);
      if (!text.includes('BEGIN:VCALENDAR'))
        throw new NodeError('The file is not a calendar: it has no BEGIN:VCALENDAR');
      const { convertIcsCalendar } = await import('ts-ics');
      return JSON.parse(JSON.stringify(convertIcsCalendar(undefined, text))) as Json;
    }
  }
}
