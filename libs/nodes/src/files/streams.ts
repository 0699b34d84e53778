import { Readable } from 'node:stream';
import { type BinaryFile, type ByteStream, type Files, NodeError } from '@millrace/node-kit';

/** For a library that takes a stream. */
export function readableOf(file: BinaryFile, files: Files): Readable {
  return Readable.from(files.stream(file), { objectMode: false });
}

export async function* withinLimit(content: ByteStream, maxBytes: number): ByteStream {
  let bytes = 0;
  for await (const piece of content) {
    bytes += piece.length;
    if (bytes > maxBytes)
      throw new NodeError(`The file is larger than ${maxBytes / 2 ** 20} MiB (MILLRACE_MAX_FILE_MB)`);
    yield piece;
  }
}
