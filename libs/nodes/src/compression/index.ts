import { posix } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import {
  type BinaryFile,
  choice,
  fieldNames,
  fileOf,
  type Files,
  mapItems,
  messageOf,
  NodeError,
  type NodeType,
  requiredText,
  selector,
  shownWhen,
  text,
  unpackers,
} from '@millrace/node-kit';
import { writeSniffed } from '../files/making.ts';
import { makeZip, MAX_UNPACKED_BYTES, openZip, tooLargeUnpacked } from '../files/zip.ts';

interface CompressionParameters {
  operation: 'decompress' | 'compress';
  binaryPropertyName: string;
  outputFormat?: 'zip' | 'gzip';
  fileName?: string;
  binaryPropertyOutput?: string;
  outputPrefix?: string;
}

const GZIP_NAME = /\.(?:gz|gzip)$/i;

export const compression: NodeType<CompressionParameters> = {
  description: {
    name: 'n8n-nodes-base.compression',
    displayName: 'Compression',
    description: 'Packs and unpacks zip and gzip files.',
    version: [1, 1.1],
    properties: [
      selector('operation', 'Operation', { decompress: 'Decompress', compress: 'Compress' }),
      requiredText('binaryPropertyName', 'Input Files, with Commas Between Them', 'data'),
      choice('outputFormat', 'Format', ['zip', 'gzip'], { operation: ['compress'] }),
      ...shownWhen({ outputFormat: ['zip'] }, [requiredText('fileName', 'File Name')]),
      ...shownWhen({ outputFormat: ['gzip'], '@version': [1.1] }, [text('fileName', 'File Name')]),
      ...shownWhen({ outputFormat: ['gzip'], '@version': [1] }, [text('outputPrefix', 'Prefix of the Keys', 'data')]),
      ...shownWhen({ operation: ['compress'] }, [text('binaryPropertyOutput', 'Output File', 'data')]),
      ...shownWhen({ operation: ['decompress'] }, [text('outputPrefix', 'Prefix of the Keys', 'file_')]),
    ],
  },
  run: (context) =>
    mapItems(context, async (item, parameters) => {
      const { files, version } = context;
      const { operation, outputFormat, outputPrefix, binaryPropertyOutput = 'data', fileName = '' } = parameters;
      const made: BinaryFile[] = [];
      const sources = fieldNames(parameters.binaryPropertyName).map((key) => ({ key, file: fileOf(item, key) }));
      if (outputFormat === 'zip') made.push(await zipped(sources, fileName, files));
      else {
        for (const { key, file } of sources) {
          if (operation === 'decompress') made.push(...(await unpacked(file, files)));
          else made.push(await gzipped(file, gzipName(file, fileName, key, version), files));
        }
      }
      const keyOf = (index: number): string =>
        outputPrefix === undefined ? `${binaryPropertyOutput}${index || ''}` : `${outputPrefix}${index}`;
      return { json: item.json, binary: Object.fromEntries(made.map((file, index) => [keyOf(index), file])) };
    }),
};

async function zipped(
  sources: { key: string; file: BinaryFile }[],
  fileName: string,
  files: Files,
): Promise<BinaryFile> {
  const contents = new Map<string, Uint8Array>();
  for (const { key, file } of sources) {
    const name = file.fileName ?? key;
    contents.set(contents.has(name) ? `${key}/${name}` : name, await files.read(file));
  }
  return files.write(await makeZip(contents), { fileName, mimeType: 'application/zip' });
}

function gzipName({ fileName, fileExtension }: BinaryFile, given: string, key: string, version: number): string {
  const { name } = posix.parse(fileName ?? key);
  if (version === 1) return `${name}.gzip`;
  return `${given.replace(GZIP_NAME, '') || name}${fileExtension ? `.${fileExtension}` : ''}.gz`;
}

async function gzipped(file: BinaryFile, fileName: string, files: Files): Promise<BinaryFile> {
  return files.write(await promisify(gzip)(await files.read(file)), { fileName, mimeType: 'application/gzip' });
}

async function unpacked(file: BinaryFile, files: Files): Promise<BinaryFile[]> {
  const content = await files.read(file);
  if (content[0] === 0x1f && content[1] === 0x8b) {
    const bytes = await unpackers.get('gzip')!(content, MAX_UNPACKED_BYTES).catch((error: unknown) => {
      throw new NodeError(`The gzip file is damaged: ${messageOf(error)}`);
    });
    if (!bytes) throw tooLargeUnpacked();
    return [await writeSniffed(bytes, { fileName: file.fileName?.replace(GZIP_NAME, '') }, files)];
  }
  const made: BinaryFile[] = [];
  for (const [path, read] of await openZip(content)) {
    if (path.split('/').includes('__MACOSX')) continue;
    const { dir: directory, base: fileName } = posix.parse(path);
    made.push({ ...(await writeSniffed(await read(), { fileName }, files)), ...(directory && { directory }) });
  }
  return made;
}
