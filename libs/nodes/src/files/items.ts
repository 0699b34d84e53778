import { type BinaryFile, fileOf, isObject, type Item, toText } from '@millrace/node-kit';

/** The item's other files, if it has any. */
export function withoutFile({ binary = {} }: Item, key: string): Item['binary'] {
  const others = Object.entries(binary).filter(([name]) => name !== key);
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}

/** The file that a parameter means: by its key in the item or, from an expression, the file itself. */
export function namedFile(item: Item, given: unknown): BinaryFile {
  return isObject(given) && typeof given.id === 'string'
    ? (given as unknown as BinaryFile)
    : fileOf(item, toText(given));
}
