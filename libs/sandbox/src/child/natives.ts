import { constants, hash } from 'node:crypto';
import type { Natives } from '@millrace/expressions/guest';
import { transliterate } from 'transliteration';
import type { CryptoCall } from '../crypto-calls.ts';
import type { CryptoDesk } from './crypto-desk.ts';

export interface GuestNatives extends Natives {
  /** The standard name of a charset. Throws for one that is not known. */
  charset(label: string): string;
  decode(bytes: Uint8Array, charset: string, options: { fatal: boolean; ignoreBOM: boolean }): string;
  crypto: CryptoCall;
  cryptoConstants(): object;
}

const NATIVES: Omit<GuestNatives, 'crypto'> = {
  hash: (algorithm, text) => hash(algorithm, text),
  transliterate: (text) => transliterate(text),
  parseUrl(text) {
    const url = URL.parse(text);
    return url ? { protocol: url.protocol, hostname: url.hostname, pathname: url.pathname } : undefined;
  },
  encodeForm: (pairs) => new URLSearchParams(pairs).toString(),
  charset: (label) => new TextDecoder(label).encoding,
  decode: (bytes, charset, options) => new TextDecoder(charset, options).decode(bytes),
  cryptoConstants: () => ({ ...constants }),
};

/** How the guest of one cell calls them. */
export function nativesWith(desk: CryptoDesk): (name: keyof GuestNatives, args: unknown[]) => unknown {
  const natives: GuestNatives = { ...NATIVES, crypto: (...call) => desk.call(...call) };
  return (name, args) => {
    if (!Object.hasOwn(natives, name)) throw new Error(`There is no native function "${name}"`);
    return (natives[name] as (...args: unknown[]) => unknown)(...args);
  };
}
