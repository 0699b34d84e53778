import {
  type BinaryFile,
  type Json,
  type JsonObject,
  mapItems,
  type NodeContext,
  NodeError,
  type NodeType,
  readField,
  toText,
} from '@millrace/node-kit';
import { fromBase64, writeSniffed } from '../files/making.ts';
import { encode } from '../files/text.ts';
import { writeTable } from '../tables/writing.ts';
import { calendarOf } from './calendar.ts';
import { type ConvertParameters, description } from './description.ts';

type Context = NodeContext<ConvertParameters>;

const FILES_AT_ONCE = 100;

export const convertToFile: NodeType<ConvertParameters> = {
  description,
  async run(context) {
    const { operation, mode } = context.typed;
    if (operation === 'csv' || operation === 'xlsx' || operation === 'html') {
      const { binaryPropertyName, options } = await context.parameters();
      const named = { ...options, fileName: options.fileName || `File.${operation}` };
      return { outputs: [[await writeTable(context, operation, binaryPropertyName, named)]] };
    }
    if (mode === 'once') {
      const parameters = await context.parameters();
      const file = await jsonFile(
        context.items.map(({ json }) => json),
        parameters,
        context,
      );
      const pairedItem = context.items.map((_, item) => ({ item }));
      return { outputs: [[{ json: {}, binary: { [parameters.binaryPropertyName]: file }, pairedItem }]] };
    }
    return mapItems(
      context,
      async ({ json }, parameters) => ({
        json: {},
        binary: { [parameters.binaryPropertyName]: await fileOfItem(json, parameters, context) },
      }),
      FILES_AT_ONCE,
    );
  },
};

async function jsonFile(value: Json, { options }: ConvertParameters, { files }: Context): Promise<BinaryFile> {
  const content = await encode(JSON.stringify(value, null, options.format ? 2 : 0), options);
  return files.write(content, { fileName: options.fileName || 'file.json', mimeType: 'application/json' });
}

async function fileOfItem(json: JsonObject, parameters: ConvertParameters, context: Context): Promise<BinaryFile> {
  const { operation, sourceProperty, options } = parameters;
  const { files } = context;
  if (operation === 'toJson') return jsonFile(json, parameters, context);
  if (operation === 'iCal') {
    const fileName = parameters.additionalFields.fileName || 'event.ics';
    return files.write(Buffer.from(calendarOf(parameters, context.timezone)), { fileName, mimeType: 'text/calendar' });
  }
  const value = readField(json, sourceProperty);
  if (value === undefined)
    throw new NodeError(`The item has no field "${sourceProperty}"`, { parameter: 'sourceProperty' });
  const text = toText(value);
  if (operation === 'toText') {
    const mimeType = typeof value === 'object' && value !== null ? 'application/json' : 'text/plain';
    return files.write(await encode(text, options), { fileName: options.fileName || 'file.txt', mimeType });
  }
  const content = options.dataIsBase64 === false ? await encode(text, options) : fromBase64(text, sourceProperty);
  return writeSniffed(content, options, files);
}
