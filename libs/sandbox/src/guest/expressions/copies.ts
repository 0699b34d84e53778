import type { Reader } from '@millrace/expressions/guest';

/** Hands out copies, for an expression that may change what it reads. */
export function copying(reader: Reader): Reader {
  return new Proxy(reader, {
    get(target, name: keyof Reader) {
      const member: unknown = target[name];
      return typeof member === 'function' ? (...args: unknown[]) => copyOf(member.apply(target, args)) : copyOf(member);
    },
  });
}

export function copyOf<T>(value: T): T {
  return typeof value === 'object' ? (JSON.parse(JSON.stringify(value)) as T) : value;
}
