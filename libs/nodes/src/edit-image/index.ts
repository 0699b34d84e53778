import { posix } from 'node:path';
import { fileOf, type Made, mapItems, type NodeType } from '@millrace/node-kit';
import { description, type ImageParameters } from './description.ts';

export const editImage: NodeType<ImageParameters> = {
  description,
  run: (context) =>
    mapItems(context, async (item, parameters): Promise<Made> => {
      const { edited, open } = await import('./edits.ts');
      const { dataPropertyName } = parameters;
      const read = (key = dataPropertyName): Promise<Buffer> => context.files.read(fileOf(item, key));
      if (parameters.operation === 'information') {
        const { format, width, height } = await open(await read()).metadata();
        return {
          json: { format: format.toUpperCase(), size: { width, height }, Geometry: `${width}x${height}` },
          binary: item.binary,
        };
      }
      const { options } = parameters;
      const edits = parameters.operation === 'multiStep' ? (parameters.operations.operations ?? []) : [parameters];
      const { content, format } = await edited(edits, read, options);
      const name = item.binary?.[dataPropertyName]?.fileName;
      const fileName = options.fileName || (name && options.format ? `${posix.parse(name).name}.${format}` : name);
      const file = await context.files.write(content, { fileName, mimeType: `image/${format}` });
      return { json: item.json, binary: { ...item.binary, [options.destinationKey || dataPropertyName]: file } };
    }),
};
