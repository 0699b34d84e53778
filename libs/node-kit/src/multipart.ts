import { randomUUID } from 'node:crypto';
import type { BinaryFile } from '@millrace/workflow';
import type { Files } from './files.ts';
import { headersFrom } from './headers.ts';
import type { StreamedBody } from './http.ts';

/** A body of text and files, which are streamed. */
export function streamedBody(pieces: (string | BinaryFile)[], files: Files): StreamedBody {
  return {
    bytes: pieces.reduce((sum, piece) => sum + (typeof piece === 'string' ? Buffer.byteLength(piece) : piece.bytes), 0),
    async *open() {
      for (const piece of pieces) yield* typeof piece === 'string' ? [Buffer.from(piece)] : files.stream(piece);
    },
  };
}

/** A `multipart/form-data` body, and the `Content-Type` that names its boundary. */
export function multipartBody(
  parts: [name: string, content: string | BinaryFile][],
  files: Files,
): { body: StreamedBody; type: string } {
  const boundary = randomUUID();
  const pieces = parts.flatMap(([name, content]) => {
    let head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (typeof content !== 'string') {
      const { type } = headersFrom([{ name: 'type', value: content.mimeType }]);
      head += `; filename=${quoted(content.fileName ?? 'file')}\r\nContent-Type: ${type}`;
    }
    return [`${head}\r\n\r\n`, content, '\r\n'];
  });
  return {
    body: streamedBody([...pieces, `--${boundary}--\r\n`], files),
    type: `multipart/form-data; boundary=${boundary}`,
  };
}

/** As browsers do it, so that a name cannot end its header. */
function quoted(name: string): string {
  return `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
}
