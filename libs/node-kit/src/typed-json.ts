import { type Json, messageOf, NodeError } from '@millrace/workflow';

const { rawJSON } = JSON as JSON & { rawJSON: (text: string) => unknown };
const MANY_DIGITS = /\d{16}/;

function keepNumber(_key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? rawJSON(source) : value;
}

/**
 * Parses JSON only to write it again: `JSON.stringify` gives a big integer back as a number with the same digits.
 * The result must not go into an item.
 */
export function parseForRewriting(text: string): Json {
  return JSON.parse(text, MANY_DIGITS.test(text) ? keepNumber : undefined) as Json;
}

/** The value of a `json` parameter, which is JSON text or what an expression gave. Blank text is no value. */
export function jsonParameter(value: unknown, parameter: string, parse: (text: string) => Json): Json | undefined {
  if (typeof value !== 'string') return value as Json | undefined;
  try {
    return value.trim() === '' ? undefined : parse(value);
  } catch (error) {
    throw new NodeError(`The parameter "${parameter}" is not valid JSON`, { parameter, description: messageOf(error) });
  }
}
