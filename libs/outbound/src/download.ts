import { PassThrough, pipeline } from 'node:stream';
import { type BinaryFile, type ByteStream, type HttpHead, type SaveFile, streamUnpackers } from '@millrace/node-kit';
import type { Dispatcher } from 'undici';
import { encodingOf, tooLarge } from './unpacking.ts';

/** A reply's body on its way into a file. The server is held back while the store is busy. */
export class Download {
  readonly file: Promise<BinaryFile>;
  readonly #packed = new PassThrough();

  constructor(
    private readonly controller: Dispatcher.DispatchController,
    head: HttpHead,
    save: SaveFile,
    private readonly url: URL,
    private readonly maxBytes: number,
  ) {
    this.#packed.on('drain', () => controller.resume());
    const unpacker = streamUnpackers.get(encodingOf(head))?.() ?? new PassThrough();
    // A failure reaches whoever reads the last stream.
    this.file = save(this.#limited(pipeline(this.#packed, unpacker, () => {})));
  }

  add(chunk: Buffer): void {
    if (!this.#packed.write(chunk)) this.controller.pause();
  }

  end(): void {
    this.#packed.end();
  }

  fail(error: Error): void {
    this.#packed.destroy(error);
  }

  async *#limited(content: ByteStream): ByteStream {
    let size = 0;
    for await (const chunk of content) {
      if ((size += chunk.length) > this.maxBytes) throw tooLarge(this.url, this.maxBytes);
      yield chunk;
    }
  }
}
