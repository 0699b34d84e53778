import { extname } from 'node:path/posix';
import { type BinaryFile, type Item, NodeError } from '@millrace/workflow';
import { extension, lookup } from 'mime-types';
import prettyBytes from 'pretty-bytes';
import { freeingSpent } from './spent-buffers.ts';

export interface FileDetails {
  fileName?: string;
  /** Default: by the name's extension, else `application/octet-stream`. */
  mimeType?: string;
}

export type ByteStream = AsyncIterable<Uint8Array>;

/** The files of one execution. */
export interface Files {
  read(file: BinaryFile): Promise<Buffer>;
  stream(file: Pick<BinaryFile, 'id'>): ByteStream;
  write(content: Uint8Array | ByteStream, details: FileDetails): Promise<BinaryFile>;
}

/** The blobs of one execution. */
export interface Blobs {
  /** Gives the key. */
  put(content: Uint8Array): Promise<string>;
  get(key: string): Promise<Buffer>;
}

export interface StreamingBlobs extends Blobs {
  putStream(source: ByteStream | Iterable<Uint8Array>): Promise<{ key: string; bytes: number }>;
  stream(key: string): AsyncGenerator<Uint8Array>;
}

const FILE_TYPE = /^(?:application\/(json|pdf)|text\/(html)|(text|image|audio|video)\/)/;

export function filesIn(blobs: StreamingBlobs): Files {
  return {
    read: ({ id }) => blobs.get(id),
    stream: ({ id }) => freeingSpent(blobs.stream(id)),
    async write(content, details) {
      if (!(Symbol.asyncIterator in content)) return describeFile(await blobs.put(content), content.length, details);
      const { key, bytes } = await blobs.putStream(freeingSpent(content));
      return describeFile(key, bytes, details);
    },
  };
}

/** The media type that a name's extension stands for. */
export function mimeTypeOf(fileName = ''): string | undefined {
  return lookup(extname(fileName)) || undefined;
}

export function extensionOf(mimeType: string): string | undefined {
  return extension(mimeType) || undefined;
}

function describeFile(id: string, bytes: number, { fileName, mimeType: givenType }: FileDetails): BinaryFile {
  const ownExtension = extname(fileName ?? '').slice(1);
  const mimeType = givenType || mimeTypeOf(fileName) || 'application/octet-stream';
  const fileExtension = ownExtension || extensionOf(mimeType);
  const fileType = FILE_TYPE.exec(mimeType)?.findLast(Boolean);
  return {
    id,
    bytes,
    mimeType,
    ...(fileName && { fileName }),
    ...(fileExtension && { fileExtension }),
    ...(fileType && { fileType }),
    fileSize: prettyBytes(bytes),
  };
}

/** The item's file under `key`. Fails, naming the files that it has, when there is none. */
export function fileOf({ binary = {} }: Item, key: string): BinaryFile {
  if (Object.hasOwn(binary, key)) return binary[key]!;
  const keys = Object.keys(binary);
  const description = keys.length > 0 ? `Its files are: ${keys.join(', ')}.` : 'It has no files at all.';
  throw new NodeError(`The item has no file named "${key}"`, { description });
}
