import { validateHeaderName, validateHeaderValue } from 'node:http';
import { NodeError } from '@millrace/workflow';
import { toText } from './parameters/coerce.ts';

export interface Pair {
  name: string;
  value: unknown;
}

/** These describe one connection, so only the transport can know them; a copied value would corrupt the message. */
const FRAMING = new Set([
  'connection',
  'content-length',
  'expect',
  'keep-alive',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

/**
 * Headers from a user's pairs, fit to be sent. The last of a name wins, and a pair without a name or a value is left
 * out. The error for a bad one never shows the value, which may be a secret.
 */
export function headersFrom(pairs: readonly Pair[], { keepCase = false } = {}): Record<string, string> {
  const headers = new Map<string, [string, string]>();
  for (const pair of pairs) {
    const name = pair.name.trim();
    const key = name.toLowerCase();
    if (name === '' || pair.value === undefined || pair.value === null || FRAMING.has(key)) continue;
    const value = toText(pair.value).trim();
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new NodeError(`The header ${JSON.stringify(name)} cannot be sent`, {
        description: 'A name has no spaces or colons. A value has no line breaks, and only Latin-1 characters.',
      });
    }
    headers.set(key, [keepCase ? name : key, value]);
  }
  return Object.fromEntries(headers.values());
}

export function pairsOf(fields: object): Pair[] {
  return Object.entries(fields).map(([name, value]: [string, unknown]) => ({ name, value }));
}

/** The first value of a header, whatever the case of its name. `name` is in lower case. */
export function headerOf(headers: Record<string, string | string[] | undefined>, name: string): string | undefined {
  for (const key in headers) {
    if (key.length !== name.length || key.toLowerCase() !== name) continue;
    const value = headers[key];
    return Array.isArray(value) ? value[0] : value;
  }
  return undefined;
}
