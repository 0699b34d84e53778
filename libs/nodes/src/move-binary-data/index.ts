import {
  collection,
  fileOf,
  type Files,
  flag,
  isObject,
  type Item,
  mapItems,
  NodeError,
  type NodeType,
  readField,
  requiredText,
  selector,
  shownWhen,
  text,
  toText,
  withField,
} from '@millrace/node-kit';
import { withoutFile } from '../files/items.ts';
import { parseJsonFile } from '../files/json.ts';
import { fromBase64, writeSniffed } from '../files/making.ts';
import { decode, encode, encodingOption, type TextOptions } from '../files/text.ts';

interface MoveParameters {
  mode: 'binaryToJson' | 'jsonToBinary';
  setAllData?: boolean;
  convertAllData?: boolean;
  sourceKey: string;
  destinationKey: string;
  options: TextOptions &
    Partial<Record<'keepSource' | 'keepAsBase64' | 'jsonParse' | 'dataIsBase64' | 'useRawData', boolean>> & {
      fileName?: string;
      mimeType?: string;
    };
}

const source = requiredText('sourceKey', 'Source Key', 'data');
const destination = requiredText('destinationKey', 'Destination Key', 'data');

export const moveBinaryData: NodeType<MoveParameters> = {
  description: {
    name: 'n8n-nodes-base.moveBinaryData',
    displayName: 'Move Binary Data',
    description: "Moves data between an item's JSON and its files.",
    version: [1, 1.1],
    properties: [
      selector('mode', 'Mode', { binaryToJson: 'File to JSON', jsonToBinary: 'JSON to File' }),
      ...shownWhen({ mode: ['binaryToJson'] }, [flag('setAllData', 'Replace the Whole JSON', true), source]),
      ...shownWhen({ setAllData: [false] }, [destination]),
      ...shownWhen({ mode: ['jsonToBinary'] }, [flag('convertAllData', 'Write the Whole JSON', true), destination]),
      ...shownWhen({ convertAllData: [false] }, [source]),
      collection('options', 'Options', [
        encodingOption,
        flag('keepSource', 'Keep the Source'),
        flag('stripBOM', 'Drop a Byte Order Mark', true),
        flag('addBOM', 'Add a Byte Order Mark'),
        ...shownWhen({ '/setAllData': [false] }, [
          flag('keepAsBase64', 'Give Base64'),
          flag('jsonParse', 'Parse as JSON'),
        ]),
        ...shownWhen({ '/convertAllData': [false] }, [flag('dataIsBase64', 'The Field Is Base64')]),
        ...shownWhen({ '/mode': ['jsonToBinary'] }, [
          flag('useRawData', 'Write Text Without Quotes'),
          text('fileName', 'File Name'),
          text('mimeType', 'Media Type'),
        ]),
      ]),
    ],
  },
  run: (context) =>
    mapItems(context, (item, parameters) =>
      parameters.mode === 'binaryToJson'
        ? toJson(item, parameters, context.files)
        : toFile(item, parameters, context.files, context.version),
    ),
};

async function toJson(
  item: Item,
  { setAllData, sourceKey, destinationKey, options }: MoveParameters,
  files: Files,
): Promise<Item> {
  const content = await files.read(fileOf(item, sourceKey));
  const binary = options.keepSource ? item.binary : withoutFile(item, sourceKey);
  const read = options.keepAsBase64 ? content.toString('base64') : await decode(content, options);
  const value = setAllData || options.jsonParse ? parseJsonFile(read) : read;
  if (!setAllData) return { json: withField(item.json, destinationKey, value), binary };
  return { json: isObject(value) ? value : { data: value }, binary };
}

async function toFile(item: Item, parameters: MoveParameters, files: Files, version: number): Promise<Item> {
  const { convertAllData, sourceKey, destinationKey, options } = parameters;
  const value = convertAllData ? item.json : readField(item.json, sourceKey);
  if (value === undefined) throw new NodeError(`The item has no field "${sourceKey}"`, { parameter: 'sourceKey' });
  const content = options.dataIsBase64
    ? fromBase64(toText(value), sourceKey)
    : await encode(options.useRawData ? toText(value) : JSON.stringify(value), options);
  const isJson = version === 1 || !(options.fileName || options.dataIsBase64);
  const details = {
    fileName: options.fileName,
    mimeType: options.mimeType || (isJson ? 'application/json' : undefined),
  };
  const file = await (version === 1 ? files.write(content, details) : writeSniffed(content, details, files));
  const binary = { ...item.binary, [destinationKey]: file };
  if (options.keepSource) return { json: item.json, binary };
  return { json: convertAllData ? {} : withField(item.json, sourceKey, undefined), binary };
}
