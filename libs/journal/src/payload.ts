import { promisify } from 'node:util';
import { constants, zstdCompress, zstdDecompress } from 'node:zlib';
import type { Blobs } from '@millrace/node-kit';

/** JSON text that a record carries: as it is, compressed, or compressed in a blob of the execution. */
export type Payload = string | { zstd: Uint8Array } | { blob: string };

const LONGEST_PLAIN = 8 * 1024;
/** A record has at most four payloads, which keeps it well inside a NATS message of 1 MB. */
const LARGEST_INLINE = 128 * 1024;
const FASTEST = { params: { [constants.ZSTD_c_compressionLevel]: 1 }, chunkSize: 256 * 1024 };

const compress = promisify(zstdCompress);
const decompress = promisify(zstdDecompress);

export async function seal(text: string, blobs: Blobs): Promise<Payload> {
  if (text.length <= LONGEST_PLAIN) return text;
  const zstd = await compress(text, FASTEST);
  return zstd.length <= LARGEST_INLINE ? { zstd } : { blob: await blobs.put(zstd) };
}

export async function unseal(payload: Payload, blobs: Blobs): Promise<string> {
  if (typeof payload === 'string') return payload;
  const zstd = 'zstd' in payload ? payload.zstd : await blobs.get(payload.blob);
  return (await decompress(zstd, { chunkSize: FASTEST.chunkSize })).toString();
}

/** At least the bytes that it takes in a message. */
export function weightOf(payload: Payload | undefined): number {
  if (typeof payload === 'string') return payload.length * 3;
  return payload && 'zstd' in payload ? payload.zstd.length : 0;
}
