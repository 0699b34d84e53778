import { isObject, type Json } from '@millrace/node-kit';

/** Text that is the same for two values exactly when they have the same type and content, whatever the key order. */
export function contentKey(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(contentKey).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${contentKey(value[key]!)}`).join()}}`;
}
