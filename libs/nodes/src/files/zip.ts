import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { crc32, deflateRaw } from 'node:zlib';
import { messageOf, NodeError } from '@millrace/node-kit';
import type { ZipInputFile } from 'fflate';
import type { Entry } from 'yauzl';

const DEFLATE = 8;

export const MAX_UNPACKED_BYTES = 256 * 1024 * 1024;
const MAX_ENTRIES = 10_000;

export function tooLargeUnpacked(): NodeError {
  return new NodeError(`The file unpacks to more than the limit of ${MAX_UNPACKED_BYTES} bytes`);
}

/** An archive's files by path, each unpacked when asked for. The reader holds each to the size that it declares. */
export async function openZip(content: Buffer): Promise<Map<string, () => Promise<Buffer>>> {
  const { default: yauzl } = await import('yauzl');
  const zip = await orDamaged(yauzl.fromBufferPromise(content));
  if (zip.entryCount > MAX_ENTRIES) throw new NodeError(`The archive has more than the limit of ${MAX_ENTRIES} files`);
  const entries: Entry[] = await orDamaged(Array.fromAsync(zip.eachEntry()));
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MAX_UNPACKED_BYTES) throw tooLargeUnpacked();
  const read = async (entry: Entry): Promise<Buffer> => {
    const bytes = await buffer(await zip.openReadStreamPromise(entry));
    if (crc32(bytes) !== entry.crc32) throw new Error(`the checksum of "${entry.fileName}" is wrong`);
    return bytes;
  };
  const files = entries.filter(({ fileName }) => !fileName.endsWith('/'));
  return new Map(files.map((entry) => [entry.fileName, () => orDamaged(read(entry))]));
}

function orDamaged<T>(reading: Promise<T>): Promise<T> {
  return reading.catch((error: unknown) => {
    throw new NodeError(`The file cannot be read as a zip archive: ${messageOf(error)}`);
  });
}

/** The library lays out the archive. Node's own deflate is several times faster than the library's. */
export async function makeZip(files: Map<string, Uint8Array>): Promise<Uint8Array> {
  const { Zip } = await import('fflate');
  const parts: Uint8Array[] = [];
  const zip = new Zip((error, part) => {
    if (error) throw error;
    parts.push(part);
  });
  for (const [filename, content] of files) {
    const entry: ZipInputFile = { filename, size: content.length, crc: crc32(content), compression: DEFLATE };
    zip.add(entry);
    entry.ondata!(null, await promisify(deflateRaw)(content), true);
  }
  zip.end();
  return Buffer.concat(parts);
}
