import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import zlib from 'node:zlib';

/** Seeded choices, from a 32-bit counter that is hashed. */
export class Chance {
  #state: number;

  constructor(seed: number) {
    this.#state = crypto.hash('sha256', String(seed), 'buffer').readInt32BE();
  }

  fraction(): number {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  happens(probability: number): boolean {
    return probability > 0 && this.fraction() < probability;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.between(0, options.length - 1)]!;
  }
}

let source = new Chance(0);

/** Decides all that the services draw at random from here on. */
export function seedProcess(chance: Chance): void {
  source = chance;
}

const randomBytes = (length: number) => Buffer.from(Array.from({ length }, () => source.between(0, 255)));

Math.random = () => source.fraction();
Object.assign(crypto, {
  randomBytes,
  randomUUID: () =>
    randomBytes(16)
      .toString('hex')
      .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
  randomInt: (from: number, to?: number) => (to ? source.between(from, to - 1) : source.between(0, from - 1)),
});

// The thread pool would answer in an order that no seed decides.
const inThisThread =
  (work: typeof zlib.zstdCompressSync) =>
  (input: Buffer, options: object, done: (error: null, output: Buffer) => void) =>
    done(null, work(input, options));
Object.assign(zlib, {
  zstdCompress: inThisThread(zlib.zstdCompressSync),
  zstdDecompress: inThisThread(zlib.zstdDecompressSync),
});
syncBuiltinESMExports();
