import { messageOf, NodeError } from '@millrace/workflow';

const { rawJSON } = JSON as JSON & { rawJSON: (text: string) => unknown };

function keepNumber(_key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? rawJSON(source) : value;
}

/** Parses JSON only to write it again: `JSON.stringify` gives a big integer back as a number with the same digits. */
export function parseForRewriting(text: string): unknown {
  return JSON.parse(text, keepNumber);
}

/** The value of a `json` parameter as JSON text. Text is checked and then left as it was typed, to keep every digit. */
export function jsonTextOf(value: unknown, parameter: string): string {
  if (value === undefined) throw new NodeError(`The expression in "${parameter}" gave no value`, { parameter });
  if (typeof value !== 'string') return JSON.stringify(value);
  try {
    JSON.parse(value);
    return value;
  } catch (error) {
    throw new NodeError(`"${parameter}" is not valid JSON`, { parameter, description: messageOf(error) });
  }
}
