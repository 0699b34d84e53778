import { type Json, parseJson } from '@millrace/workflow';

// The text can come from a request, so each pattern consumes what it scans: an unclosed quote or comment runs to the
// end instead of failing and being tried again from inside. That keeps a repair linear.
const QUOTED = /(?<quoted>"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?)/.source;
const COMMENT = /\/\/[^\n]*|\/\*.*?(?:\*\/|$)/.source;
const BARE_VALUE = /:\s*(?<value>\p{L}[^"'{}[\],:\n]*|(?=[,}]))/u.source;
const WORD = /(?<word>[\p{L}\d_$-]+)(?=(?<colon>\s*:)?)/u.source;
const TRAILING_COMMA = /,(?=\s*[}\]])/.source;

const COMMENTS = new RegExp(`${QUOTED}|${COMMENT}`, 'gsu');
const TOKENS = new RegExp([QUOTED, BARE_VALUE, WORD, TRAILING_COMMA].join('|'), 'gsu');
const ESCAPES = /\\(?:["'\\/bfnrt]|u[\da-fA-F]{4})|[\p{Cc}"\\]/gu;

const LITERALS = new Map([
  ['true', 'true'],
  ['false', 'false'],
  ['null', 'null'],
  ['undefined', 'null'],
  ['', 'null'],
]);

/**
 * Parses JSON as people type it: with trailing commas, comments, single quotes, raw line breaks, bare keys, and
 * values that are bare text, `undefined` or left out. Otherwise it throws the `SyntaxError` of the text as given.
 */
export function parseLenientJson(text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    try {
      return parseJson(text.replace(COMMENTS, '$<quoted>').replace(TOKENS, repairToken));
    } catch {
      throw error;
    }
  }
}

function repairToken(_token: string, quoted?: string, value?: string, word?: string, colon?: string): string {
  if (quoted !== undefined) {
    const isClosed = quoted.length > 1 && quoted.at(-1) === quoted[0];
    return isClosed ? `"${quoted.slice(1, -1).replace(ESCAPES, repairEscape)}"` : quoted;
  }
  if (value !== undefined) return `:${LITERALS.get(value.trimEnd()) ?? JSON.stringify(value.trimEnd())}`;
  if (word !== undefined) return colon === undefined ? (LITERALS.get(word) ?? word) : `"${word}"`;
  return '';
}

function repairEscape(found: string): string {
  if (found === "\\'") return "'";
  return found.length > 1 ? found : JSON.stringify(found).slice(1, -1);
}
