// The headers that say how to read a body, for requests that come in and replies that come back.

import { basename } from 'node:path/win32';
import type { Transform } from 'node:stream';
import { promisify } from 'node:util';
import { brotliDecompress, createBrotliDecompress, createUnzip, unzip } from 'node:zlib';
import { parse as parseDisposition } from 'content-disposition';
import { parse as parseType } from 'content-type';

export interface MediaType {
  /** In lower case and without parameters; empty when none is given. */
  type: string;
  charset?: string;
}

/** Gives the body unpacked, or nothing when that is more than `maxBytes`. Throws for damaged data. */
export type Unpacker = (body: Buffer, maxBytes: number) => Promise<Buffer | undefined>;

const UTF8 = new TextDecoder();

export function mediaTypeOf(contentType = ''): MediaType {
  const { type, parameters } = parseType(contentType);
  return { type, charset: parameters.charset };
}

/** Drops a byte order mark. Throws for a charset that is not known. */
export function decodeText(body: Uint8Array, charset?: string): string {
  return (charset ? new TextDecoder(charset) : UTF8).decode(body);
}

/** The file name in a `Content-Disposition` header, without any folders. */
export function fileNameOf(disposition = ''): string | undefined {
  return basename(parseDisposition(disposition).parameters.filename ?? '') || undefined;
}

function bounded(inflate: (body: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>): Unpacker {
  return (body, maxOutputLength) =>
    inflate(body, { maxOutputLength }).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ERR_BUFFER_TOO_LARGE') return undefined;
      throw error;
    });
}

const ZLIB_ENCODINGS = ['gzip', 'x-gzip', 'deflate'];

function byEncoding<T>(zlib: T, brotli: T): ReadonlyMap<string, T> {
  return new Map([...ZLIB_ENCODINGS.map((name) => [name, zlib] as const), ['br', brotli]]);
}

/** By the value of `Content-Encoding`, in lower case. */
export const unpackers = byEncoding(bounded(promisify(unzip)), bounded(promisify(brotliDecompress)));
export const streamUnpackers = byEncoding<() => Transform>(createUnzip, createBrotliDecompress);
