import { messageOf, NodeError } from '@millrace/workflow';

/**
 * How a value leaves its expression.
 * - `value`: as data.
 * - `text`: as it is written in text.
 * - `json`: as it is written in JSON text.
 * - `elements`: the same, but a list of scalars has no brackets, as the template has them.
 */
export type Form = 'value' | 'text' | 'json' | 'elements';

/** JSON text, in which a BigInt is a string. */
export function serialise(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    // A replacer triples the cost, so it is kept for the values that need it. A cycle throws again.
    return JSON.stringify(value, (_key, inner: unknown) => (typeof inner === 'bigint' ? String(inner) : inner));
  }
}

/** Turns what an expression gave into what its parameter gets. */
export function leave(value: unknown, form: Form): unknown {
  if (typeof value === 'string') return value;
  if (typeof value === 'function' && form !== 'text') {
    throw new NodeError('The expression gives a function, not a value', { description: 'Add () to call it.' });
  }
  switch (form) {
    case 'value':
      return toData(value);
    case 'text':
      return toText(value);
    case 'json':
      return toJsonText(value);
    case 'elements':
      return Array.isArray(value) && value.every(isScalar) ? value.join(',') : toJsonText(value);
  }
}

export function isScalar(value: unknown): boolean {
  return value === null || (typeof value !== 'object' && typeof value !== 'function');
}

function toData(value: unknown): unknown {
  // Adding zero turns -0, which JSON cannot carry, into 0.
  if (typeof value === 'number') return value + 0;
  if (typeof value === 'boolean' || value === null || value === undefined) return value;
  try {
    const text = serialise(value);
    // Luxon writes an invalid date as null, which would hide it.
    if (text === 'null' && 'invalidReason' in Object(value)) return toText(value);
    return text === undefined ? undefined : JSON.parse(text);
  } catch (thrown) {
    throw new NodeError(`The value of the expression cannot be written as JSON: ${messageOf(thrown)}`);
  }
}

function toText(value: unknown): string {
  // oxlint-disable-next-line no-base-to-string -- an object in text is `[object Object]`
  return value === null || value === undefined || Number.isNaN(value) ? '' : String(value);
}

function toJsonText(value: unknown): string {
  const data = toData(value);
  return typeof data === 'string' ? data : (JSON.stringify(data) ?? 'undefined');
}
