import crypto from 'node:crypto';
import { CRYPTO_FUNCTIONS, CRYPTO_METHODS, type CryptoCall } from '../crypto-calls.ts';

// These calls run on the child's own thread and outside the isolate's memory, so each is bounded here.
const MOST_OBJECTS = 4096;
const LONGEST_KEY = 16 * 1024;
const LONGEST_OUTPUT = 16 * 2 ** 20;
const MOST_ROUNDS = 2 ** 21;

type Methods = Record<string, (...args: unknown[]) => unknown>;
type Options = Record<string, unknown>;

/** After these the object is of no further use. */
const CLOSING = new Set(['digest', 'sign', 'verify']);

/** Carries out one task's calls to `node:crypto`. */
export class CryptoDesk {
  /** The longest unused first. A cipher is still needed after `final`, so only its age tells that it is done. */
  readonly #objects = new Map<number, object>();
  #lastHandle = 0;

  call(...[name, given, on]: Parameters<CryptoCall>): ReturnType<CryptoCall> {
    const target = (on === undefined ? crypto : this.#use(on)) as Methods;
    const offered = on === undefined ? CRYPTO_FUNCTIONS : CRYPTO_METHODS;
    if (!offered.includes(name) || !target[name]) throw new TypeError(`${name} is not a function`);
    checkCost(name, given);
    const value = target[name](...given.map((argument) => this.#withKeys(argument)));
    if (value === target) return { handle: on! };
    if (on !== undefined && CLOSING.has(name)) this.#objects.delete(on);
    if (name.startsWith('create') || name === 'copy') return { handle: this.#keep(value as object) };
    // A Buffer may be a window on memory that other tasks' data shares.
    return { value: value instanceof Uint8Array ? new Uint8Array(value) : value };
  }

  clear(): void {
    this.#objects.clear();
  }

  #keep(object: object): number {
    if (this.#objects.size >= MOST_OBJECTS) this.#objects.delete(this.#objects.keys().next().value!);
    this.#objects.set(++this.#lastHandle, object);
    return this.#lastHandle;
  }

  #use(handle: number): object {
    const object = this.#objects.get(handle);
    if (!object) throw new Error(`This crypto object is finished, or is not among the last ${MOST_OBJECTS} in use`);
    this.#objects.delete(handle);
    this.#objects.set(handle, object);
    return object;
  }

  /** A key may be an argument, or the `key` of one. */
  #withKeys(argument: unknown): unknown {
    const { handle, key } = Object(argument) as Options;
    if (typeof handle === 'number') return this.#use(handle);
    return key === undefined ? argument : { ...(argument as Options), key: this.#withKeys(key) };
  }
}

function checkCost(name: string, args: unknown[]): void {
  const check = (amount: unknown, most: number, what: string): void => {
    if (Number(amount) > most) throw new RangeError(`crypto.${name} is limited to ${most} ${what} in the sandbox`);
  };
  if (name.startsWith('create')) check(sizeOf(args), LONGEST_KEY, 'bytes of keys');
  for (const argument of args) check((Object(argument) as Options).outputLength, LONGEST_OUTPUT, 'bytes');
  if (name === 'randomBytes') check(args[0], LONGEST_OUTPUT, 'bytes');
  if (name === 'pbkdf2Sync') {
    const blockBytes = crypto.hash(String(args[4]), '', 'buffer').length;
    check(Number(args[2]) * Math.ceil(Number(args[3]) / blockBytes), MOST_ROUNDS, 'rounds');
  }
  if (name === 'scryptSync') {
    const { N, cost, r, blockSize, p, parallelization } = Object(args[3]) as Record<string, number | undefined>;
    const work = (N || cost || 16_384) * (r || blockSize || 8) * (p || parallelization || 1);
    check(args[2], LONGEST_KEY, 'bytes');
    check(work, MOST_ROUNDS / 2, 'for N × r × p');
  }
}

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.byteLength;
  return Object.values(value).reduce<number>((sum, each) => sum + sizeOf(each), 0);
}
