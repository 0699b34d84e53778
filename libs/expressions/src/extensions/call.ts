import { addressExtensions } from './addresses.ts';
import { BOUNDED_EXTENSIONS, EMPTINESS } from './bounded.ts';
import { ARRAY_EXTENSIONS, objectExtensions } from './collections.ts';
import { DATE_EXTENSIONS, isDate, NUMBER_TO_DATE, readDate, TEXT_TO_DATE } from './dates.ts';
import { type Extensions, findExtension, type Kind, kindOf, reject } from './kinds.ts';
import type { Natives } from './natives.ts';
import { textExtensions } from './text.ts';

/** Gives what `receiver.name` stands for when it is called. */
export type CallExtension = (receiver: unknown, name: string) => (...args: never[]) => unknown;

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;

export function extensionTables(natives: Natives): Record<Kind | 'date' | 'any', Extensions> {
  const { string, number, boolean, array, object } = BOUNDED_EXTENSIONS;
  const format = (value: number, locale: string = 'en-US', options?: Intl.NumberFormatOptions): string =>
    value.toLocaleString(locale, options);
  return {
    string: { ...string, ...textExtensions(natives), ...addressExtensions(natives), ...TEXT_TO_DATE },
    number: { ...number, ...NUMBER_TO_DATE, format },
    boolean,
    array: { ...array, ...ARRAY_EXTENSIONS },
    object: { ...object, ...objectExtensions(natives) },
    date: DATE_EXTENSIONS,
    any: EMPTINESS,
  };
}

export function extensionCaller(natives: Natives): CallExtension {
  const tables = extensionTables(natives);
  return (receiver, name) =>
    (...args) => {
      // A receiver's own method wins, with two exceptions. A date's `plus` and `minus` take more than Luxon's, and an
      // array's `reverse` leaves it as it was.
      const onDate = findExtension(tables.date, name);
      if (onDate && isDate(receiver)) return onDate(receiver as never, ...args);
      const own = (receiver as Record<string, unknown> | null | undefined)?.[name];
      if (typeof own === 'function' && own !== Array.prototype.reverse) return own.apply(receiver, args);

      const kind = kindOf(receiver);
      const extension = findExtension(tables.any, name) ?? (kind && findExtension(tables[kind], name));
      if (extension) return extension(receiver as never, ...args);
      if (onDate && typeof receiver === 'string' && TIMESTAMP.test(receiver)) {
        return onDate(readDate(receiver) as never, ...args);
      }
      const takers = Object.entries(tables).flatMap(([taker, table]) => (Object.hasOwn(table, name) ? [taker] : []));
      const found = kind ?? (receiver === null ? 'null' : typeof receiver);
      return reject(name, `was called on ${found}, and needs a value of type ${takers.join(' or ')}`);
    };
}
