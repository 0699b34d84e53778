import { hash } from 'node:crypto';
import type { Failure } from '@millrace/engine';
import { isObject, type Item } from '@millrace/workflow';

const known = new WeakMap<Item[], string>();

/** The order of keys makes no difference. */
export function digestOf(value: unknown): string {
  const sorted = (_key: string, each: unknown): unknown =>
    isObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each;
  return hash('sha1', JSON.stringify([value], sorted), 'base64');
}

/** Of their data and files, without their links. */
export function digestOfItems(items: Item[]): string {
  let digest = known.get(items);
  if (!digest) known.set(items, (digest = digestOf(items.map(({ json, binary }) => [json, binary]))));
  return digest;
}

export function digestOfLists(lists: Item[][]): string {
  return lists.flatMap((items, place) => (items.length > 0 ? `${place}:${digestOfItems(items)}` : [])).join();
}

export function digestOfResult({ outputs = [], error }: { outputs?: Item[][]; error?: Failure }): string {
  return error ? `error ${error.message}` : digestOfLists(outputs);
}
