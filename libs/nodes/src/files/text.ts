import { isUtf8 } from 'node:buffer';
import { NodeError, onFirstUse, text } from '@millrace/node-kit';
import type Iconv from 'iconv-lite';

const iconvLite = onFirstUse(() => import('iconv-lite'));

export const encodingOption = text('encoding', 'Encoding, Such as latin1 or utf16le', 'utf8');

export interface TextOptions {
  encoding?: string;
  stripBOM?: boolean;
  addBOM?: boolean;
}

async function iconvFor(encoding: string): Promise<typeof Iconv> {
  const { default: iconv } = await iconvLite();
  if (iconv.encodingExists(encoding)) return iconv;
  throw new NodeError(`There is no encoding "${String(encoding)}"`, { parameter: 'options.encoding' });
}

export async function decode(content: Buffer, { encoding, stripBOM = true }: TextOptions): Promise<string> {
  return (await iconvFor(encoding || 'utf8')).decode(content, encoding || 'utf8', { stripBOM });
}

export async function encode(content: string, { encoding, addBOM }: TextOptions): Promise<Buffer> {
  return (await iconvFor(encoding || 'utf8')).encode(content, encoding || 'utf8', { addBOM });
}

/** As `decode`, but a file that is not UTF-8 needs its encoding named, as reading on would damage its data. */
export async function decodeStrictly(content: Buffer, options: TextOptions): Promise<string> {
  if (options.encoding || (isUtf8(content) && !content.subarray(0, 4).includes(0))) return decode(content, options);
  throw new NodeError('The file is not UTF-8 text. Set the option "encoding", such as to windows-1252 or utf16', {
    parameter: 'options.encoding',
  });
}
