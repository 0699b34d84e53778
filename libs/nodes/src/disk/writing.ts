import {
  collection,
  fileOf,
  flag,
  mapItems,
  type NodeContext,
  type Outputs,
  type Property,
  requiredText,
} from '@millrace/node-kit';

export interface WriteParameters {
  fileName: string;
  dataPropertyName: string;
  options: { append?: boolean };
}

export const writeProperties: Property[] = [
  requiredText('fileName', 'Path'),
  requiredText('dataPropertyName', 'File to write', 'data'),
  collection('options', 'Options', [flag('append', 'Append')]),
];

export function writeFiles(context: NodeContext<WriteParameters>): Promise<Outputs> {
  return mapItems(context, async (item, { fileName, dataPropertyName, options }) => {
    await context.disk.write(fileName, context.files.stream(fileOf(item, dataPropertyName)), options.append);
    return { json: { ...item.json, fileName }, binary: item.binary };
  });
}
