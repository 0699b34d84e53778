import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ivm from 'isolated-vm';
import type { Guest, Turn, Wake } from '../protocol.ts';
import { callNative } from './natives.ts';

/** Whoever has a cell for the moment. */
export interface Tenant {
  /** Answers a call for which the guest blocks. */
  read(text: string): Promise<string>;
  /** The isolate cannot be stopped, and holds its thread and memory until the process ends. */
  onBeyondControl(): void;
}

interface Bundle {
  source: string;
  cachedData?: ivm.ExternalCopy<ArrayBuffer>;
}

const bundles = new Map<Guest, Bundle>();
const AS_A_COPY = { result: { copy: true } } as const;

/** One isolate with a guest in it. */
export class Cell {
  tenant: Tenant | undefined;
  readonly ready: Promise<void>;
  readonly #isolate: ivm.Isolate;
  #turn!: ivm.Reference<(...wake: Wake) => Turn>;

  constructor(guest: Guest, memoryMb: number) {
    this.#isolate = new ivm.Isolate({
      memoryLimit: memoryMb,
      onCatastrophicError: () => this.tenant?.onBeyondControl(),
    });
    this.ready = this.#load(guest);
  }

  /** Also true once it has passed its memory limit. */
  get isDisposed(): boolean {
    return this.#isolate.isDisposed;
  }

  /** The guest's `Turn` is copied after its microtasks have run, so it holds all that they came to. */
  async turn(wake: Wake): Promise<Turn> {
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
    const turn: unknown = await connect.apply(undefined, [read, new ivm.Callback(callNative)], {
      result: { reference: true },
    });
    this.#turn = turn as ivm.Reference<(...wake: Wake) => Turn>;
  }
}
