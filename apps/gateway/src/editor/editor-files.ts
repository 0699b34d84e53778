import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

const TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

export interface Asset {
  type: string;
  plain: Buffer;
  gzipped: Buffer;
}

/** The built editor. A file is read when it is first asked for, so a gateway that only takes webhooks holds none. */
export class EditorFiles {
  readonly #assets = new Map<string, Asset>();
  #page: string | undefined;

  constructor(private readonly directory: string) {}

  async page(nonce: string): Promise<string> {
    this.#page ??= await readFile(join(this.directory, 'index.html'), 'utf8');
    return this.#page.replaceAll('%NONCE%', nonce);
  }

  /** Only a name that the folder lists is ever opened. */
  async asset(name: string): Promise<Asset | undefined> {
    const folder = join(this.directory, 'assets');
    const type = TYPES[extname(name)];
    if (type && !this.#assets.has(name) && (await readdir(folder)).includes(name)) {
      const plain = await readFile(join(folder, name));
      this.#assets.set(name, { type, plain, gzipped: await promisify(gzip)(plain) });
    }
    return this.#assets.get(name);
  }
}
