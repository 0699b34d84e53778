import { hash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { Batcher } from '@millrace/concurrency';
import { executionOf } from '@millrace/journal';
import type { StreamingBlobs } from '@millrace/node-kit';
import { Outage } from '@millrace/workflow';
import { readsById } from './by-id.ts';
import type { Chunks, StoredRecord } from './ports.ts';

// A chunk's key is the hash of its bytes. Content of several chunks has one more, which lists their keys; its own key
// with this mark before it stands for the whole. So equal content has one key, and is stored without being held whole.
const LIST_MARK = '+';
const CHUNK_BYTES = 1024 * 1024;
const CHUNKS_PER_BATCH = 8;

type Source = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export type { StreamingBlobs };

/** At least one chunk, and all but the last full. A chunk is valid only until the next is asked for. */
async function* inChunks(source: Source): AsyncGenerator<Uint8Array> {
  let chunk: Buffer | undefined;
  let filled = 0;
  for await (const piece of source) {
    for (let at = 0; at < piece.length;) {
      if (filled === CHUNK_BYTES) yield chunk!;
      filled %= CHUNK_BYTES;
      const part = piece.subarray(at, (at += Math.min(CHUNK_BYTES - filled, piece.length - at)));
      (chunk ??= Buffer.allocUnsafe(CHUNK_BYTES)).set(part, filled);
      filled += part.length;
    }
  }
  yield chunk?.subarray(0, filled) ?? Buffer.alloc(0);
}

/** Files and large outputs, kept with their execution. */
export class BlobStore {
  readonly #writes = new Batcher<StoredRecord>((chunks) => this.chunks.put(chunks), {
    most: CHUNKS_PER_BATCH * CHUNK_BYTES,
    weigh: ({ bytes }) => bytes.length + 1024,
  });
  readonly #reads = readsById((ids) => this.chunks.get(ids), 64);

  constructor(private readonly chunks: Chunks) {}

  of(journal: string): StreamingBlobs {
    return {
      put: async (content) =>
        content.length <= CHUNK_BYTES ? this.#write(journal, content) : (await this.#putStream(journal, [content])).key,
      putStream: (source) => this.#putStream(journal, source),
      get: (key) => buffer(this.#stream(journal, key)),
      stream: (key) => this.#stream(journal, key),
    };
  }

  async copy(fromExecution: string, toExecution: string): Promise<void> {
    for (let after = ''; ;) {
      const page = await this.chunks.page(`${fromExecution}/`, after, CHUNKS_PER_BATCH);
      if (page.length === 0) return;
      await this.chunks.put(page.map(({ id, bytes }) => ({ id: toExecution + id.slice(fromExecution.length), bytes })));
      after = page.at(-1)!.id;
    }
  }

  async #write(journal: string, bytes: Uint8Array): Promise<string> {
    const key = hash('sha256', bytes, 'base64url');
    await this.#writes.add({ id: `${executionOf(journal)}/${key}`, bytes });
    return key;
  }

  async #read(journal: string, key: string): Promise<Uint8Array> {
    const chunk = await this.#reads.add(`${executionOf(journal)}/${key}`);
    if (chunk && hash('sha256', chunk.bytes, 'base64url') !== key) {
      throw new Outage(
        'A stored file does not match its hash. If it was stored with MILLRACE_S3_BUCKET, set that here too',
      );
    }
    if (!chunk) throw new Error(`The execution has no file or output with the key "${key}"`);
    return chunk.bytes;
  }

  async #putStream(journal: string, source: Source): Promise<{ key: string; bytes: number }> {
    const keys: string[] = [];
    let bytes = 0;
    for await (const chunk of inChunks(source)) {
      keys.push(await this.#write(journal, chunk));
      bytes += chunk.length;
    }
    return {
      key: keys.length === 1 ? keys[0]! : LIST_MARK + (await this.#write(journal, Buffer.from(keys.join()))),
      bytes,
    };
  }

  async *#stream(journal: string, key: string): AsyncGenerator<Uint8Array> {
    const list = key.startsWith(LIST_MARK) ? Buffer.from(await this.#read(journal, key.slice(1))).toString() : key;
    for (const each of list.split(',')) yield await this.#read(journal, each);
  }
}
