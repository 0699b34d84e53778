import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ivm from 'isolated-vm';
import type { Guest, Turn, Wake } from '../protocol.ts';
import type { Cell, Tenant } from './cell.ts';
import { CryptoDesk } from './crypto-desk.ts';
import { nativesWith } from './natives.ts';

interface Bundle {
  source: string;
  cachedData?: ivm.ExternalCopy<ArrayBuffer>;
}

const bundles = new Map<Guest, Bundle>();
const AS_A_COPY = { result: { copy: true } } as const;

/** One isolate with a guest in it. */
export class IsolateCell implements Cell {
  tenant: Tenant | undefined;
  readonly ready: Promise<void>;
  readonly #isolate: ivm.Isolate;
  readonly #crypto = new CryptoDesk();
  #turn!: ivm.Reference<(...wake: Wake) => Turn>;

  constructor(guest: Guest, memoryMb: number) {
    this.#isolate = new ivm.Isolate({
      memoryLimit: memoryMb,
      onCatastrophicError: () => this.tenant?.onBeyondControl(),
    });
    this.ready = this.#load(guest);
  }

  get isDisposed(): boolean {
    return this.#isolate.isDisposed;
  }

  /** The guest's `Turn` is copied after its microtasks have run, so it holds all that they came to. */
  async turn(wake: Wake): Promise<Turn> {
    if (wake[0] === 'start') this.#crypto.clear();
    try {
      return await this.#turn.apply(undefined, wake as never, AS_A_COPY);
    } catch (thrown) {
      if (this.isDisposed) throw thrown;
      // A rejection that nobody handles yet is thrown in place of the result, though a later turn may await it.
      return this.#turn.apply(undefined, ['recall'], AS_A_COPY);
    }
  }

  dispose(): void {
    if (!this.isDisposed) this.#isolate.dispose();
  }

  async #load(guest: Guest): Promise<void> {
    const bundle = bundles.get(guest) ?? { source: readFileSync(join(import.meta.dirname, `${guest}.js`), 'utf8') };
    bundles.set(guest, bundle);
    const { source, cachedData } = bundle;
    const cache = cachedData ? { cachedData } : { produceCachedData: true };
    const script = await this.#isolate.compileScript(source, { filename: 'millrace', ...cache });
    bundle.cachedData ??= (script as ivm.CachedDataResult).cachedData;

    const connect = await script.run(await this.#isolate.createContext(), { reference: true, release: true });
    const read = new ivm.Reference((text: string) => this.tenant?.read(text));
    const turn: unknown = await connect.apply(undefined, [read, new ivm.Callback(nativesWith(this.#crypto))], {
      result: { reference: true },
    });
    this.#turn = turn as ivm.Reference<(...wake: Wake) => Turn>;
  }
}
