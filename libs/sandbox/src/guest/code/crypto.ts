import { Buffer } from 'buffer';
import { CRYPTO_FUNCTIONS, CRYPTO_METHODS, type CryptoHandle } from '../../crypto-calls.ts';
import { natives } from '../host.ts';

type Callable = (...args: unknown[]) => unknown;

/** Each takes a callback last, and is otherwise the function that it names. */
const WITH_CALLBACK = {
  randomBytes: 'randomBytes',
  randomInt: 'randomInt',
  pbkdf2: 'pbkdf2Sync',
  scrypt: 'scryptSync',
  hkdf: 'hkdfSync',
};

/** What the language itself looks for on any object. */
const PROBED = new Set(['then', 'toJSON', '__esModule']);

function call(name: string, args: unknown[], on?: CryptoHandle): unknown {
  const result = natives.crypto(name, args, on?.handle);
  if ('handle' in result) return result.handle === on?.handle ? on : objectFor(result);
  const { value } = result;
  return value instanceof Uint8Array ? Buffer.from(value.buffer) : value;
}

/** Its methods are inherited, so that a copy of it, as an argument is, holds only the handle. */
function objectFor({ handle }: CryptoHandle): CryptoHandle {
  return Object.assign(Object.create(METHODS) as object, { handle });
}

const METHODS: object = Object.fromEntries(
  CRYPTO_METHODS.map((name) => [
    name,
    function (this: CryptoHandle, ...args: unknown[]): unknown {
      return call(name, args, this);
    },
  ]),
);

// The stream methods by which data is commonly fed to a signer.
Object.assign(METHODS, {
  write(this: CryptoHandle, ...args: unknown[]): boolean {
    return call('update', args, this) === this;
  },
  end(this: CryptoHandle, ...args: unknown[]): unknown {
    return args.length > 0 ? call('update', args, this) : this;
  },
});

function withCallback(name: string): Callable {
  return (...args) => {
    const done = args.at(-1);
    if (typeof done !== 'function') return call(name, args);
    void Promise.resolve()
      .then(() => call(name, args.slice(0, -1)))
      .then((value) => (done as Callable)(null, value), done as Callable);
    return undefined;
  };
}

function getRandomValues<T extends ArrayBufferView>(view: T): T {
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength).set(call('randomBytes', [view.byteLength]) as Buffer);
  return view;
}

/** `require('crypto')` */
export function makeCrypto(): object {
  const offered = {
    ...Object.fromEntries(CRYPTO_FUNCTIONS.map((name) => [name, (...args: unknown[]) => call(name, args)])),
    ...Object.fromEntries(Object.entries(WITH_CALLBACK).map(([name, plain]) => [name, withCallback(plain)])),
    getRandomValues,
    constants: natives.cryptoConstants(),
  };
  return new Proxy(offered, {
    get(target, name) {
      if (name in target || typeof name === 'symbol' || PROBED.has(name)) return Reflect.get(target, name) as unknown;
      throw new Error(`crypto.${name} is not available in the sandbox`);
    },
  });
}
