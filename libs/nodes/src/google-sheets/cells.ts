// With `USER_ENTERED`, Google reads each text as if it were typed. Only the workflow's author may type a formula.

import { type Json, NodeError, toText } from '@millrace/node-kit';

/** A formula, the mark for plain text, or a number whose first zero or last digits would be lost. */
const MISREAD = /^\s*(?:[=+@']|-(?!\d*\.?\d+$)|-?\d{16,}\s*$|0\d+\s*$)/;

/** `typed` is the parameter as its author wrote it, where `==SUM(A:A)` is the expression for a formula. */
export function cellOf(value: unknown, typed: unknown, format: string): Json {
  if (value === undefined || value === null) return null;
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  const text = toText(value);
  if (format === 'RAW') return text;
  // An expression without `{{ }}` has been evaluated on publishing.
  if (typed === text) return text;
  if (typeof typed === 'string' && typed.startsWith('==')) return formulaOf(text, typed.slice(1));
  return MISREAD.test(text) ? `'${text}` : text;
}

/** An expression may give what stands between quotes, or a number. Anything else would be the event's formula. */
function formulaOf(text: string, template: string): string {
  let rest = text;
  let isQuoted = false;
  const [first = '', ...literals] = template.split(/\{\{.*?\}\}/s);
  for (const [at, literal] of [first, ...literals].entries()) {
    const filling = at === 0 ? '' : (isQuoted ? /^[^"]*/ : /^-?[\d.]*/).exec(rest)![0];
    // The filling may have run on into the literal.
    const start = rest.lastIndexOf(literal, filling.length);
    if (start === -1) break;
    rest = rest.slice(start + literal.length);
    if (literal.split('"').length % 2 === 0) isQuoted = !isQuoted;
    if (at === literals.length && rest === '') return text;
  }
  throw new NodeError(
    'An expression in a formula must give a number, or text without quotes that stands between quotes',
  );
}
