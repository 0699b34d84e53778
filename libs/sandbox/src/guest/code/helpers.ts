import type { Reader } from '@millrace/expressions/guest';
import type { BinaryFile } from '@millrace/workflow';
import { Buffer } from 'buffer';
import { act } from './event-loop.ts';
import { httpRequest, request } from './http-helpers.ts';

/** A file as a script may have it: stored, or with its content in base64. */
type ScriptFile = Partial<BinaryFile> & { data?: string };

/** `this.helpers` */
export function helpersFor(reader: Reader): object {
  function assertBinaryData(index: number, file: string | ScriptFile): ScriptFile {
    if (typeof file === 'object') return file;
    const binary = reader.inputAt(index)?.binary ?? {};
    if (!Object.hasOwn(binary, file)) throw new Error(`Item ${index} has no file named "${file}"`);
    return binary[file]!;
  }

  async function getBinaryDataBuffer(index: number, file: string | ScriptFile): Promise<Buffer> {
    const { data, id = '' } = assertBinaryData(index, file);
    return Buffer.from(data ?? (await act('readFile', id)), 'base64');
  }

  return {
    httpRequest,
    request,
    assertBinaryData,
    getBinaryDataBuffer,
    prepareBinaryData,
    setBinaryDataBuffer,
    binaryToString: (content: Uint8Array, encoding?: BufferEncoding) =>
      Promise.resolve(Buffer.from(content).toString(encoding)),
  };
}

function prepareBinaryData(content: Uint8Array, path?: string, mimeType?: string): Promise<BinaryFile> {
  return act('writeFile', Buffer.from(content).toString('base64'), path?.split(/[/\\]/).at(-1), mimeType);
}

async function setBinaryDataBuffer(file: ScriptFile, content: Uint8Array): Promise<ScriptFile> {
  const { id, bytes, fileSize } = await prepareBinaryData(content);
  return Object.assign(file, { id, bytes, fileSize, data: undefined });
}
