import { hash } from 'node:crypto';
import type { Natives } from '@millrace/expressions/guest';
import { transliterate } from 'transliteration';

export interface GuestNatives extends Natives {
  /** The standard name of a charset. Throws for one that is not known. */
  charset(label: string): string;
  decode(bytes: Uint8Array, charset: string, options: { fatal: boolean; ignoreBOM: boolean }): string;
}

const NATIVES: GuestNatives = {
  hash: (algorithm, text) => hash(algorithm, text),
  transliterate: (text) => transliterate(text),
  parseUrl(text) {
    const url = URL.parse(text);
    return url ? { protocol: url.protocol, hostname: url.hostname, pathname: url.pathname } : undefined;
  },
  encodeForm: (pairs) => new URLSearchParams(pairs).toString(),
  charset: (label) => new TextDecoder(label).encoding,
  decode: (bytes, charset, options) => new TextDecoder(charset, options).decode(bytes),
};

export function callNative(name: keyof GuestNatives, args: unknown[]): unknown {
  if (!Object.hasOwn(NATIVES, name)) throw new Error(`There is no native function "${name}"`);
  return (NATIVES[name] as (...args: unknown[]) => unknown)(...args);
}
