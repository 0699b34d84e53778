// Splits a query into what the binder must tell apart: code, quoted text, quoted names and comments.

import { NodeError } from '@millrace/node-kit';
import type { Dialect } from './statement.ts';

/** Stands for an expression. No query may hold it. */
export const HOLE = '\0';

export interface Token {
  kind: 'comment' | 'text' | 'name' | 'word' | 'parameter' | 'other';
  source: string;
}

const PARAMETER = String.raw`(?<parameter>\$\d+(?::(?:name|alias|csv|list|json|raw|value)\b|[~^#])?)`;
const WORD = String.raw`(?<word>[\p{L}\p{N}_\0][\p{L}\p{N}_$\0]*)`;

const PATTERNS: Record<Dialect['name'], RegExp> = {
  postgres: patternOf(
    String.raw`--[^\n\r]*|/\*[^]*?\*/`,
    String.raw`[eE]'(?:[^'\\]|''|\\[^])*'|'(?:[^']|'')*'|(?<tag>\$(?:[\p{L}_][\p{L}\p{N}_]*)?\$)[^]*?\k<tag>`,
    '"(?:[^"]|"")*"',
  ),
  mysql: patternOf(
    String.raw`(?:#|--(?=\s))[^\n]*|/\*[^]*?\*/`,
    String.raw`'(?:[^'\\]|''|\\[^])*'|"(?:[^"\\]|""|\\[^])*"`,
    '`(?:[^`]|``)*`',
  ),
};

function patternOf(comment: string, text: string, name: string): RegExp {
  return new RegExp(`(?<comment>${comment})|(?<text>${text})|(?<name>${name})|${PARAMETER}|${WORD}|\\s+|[^]`, 'gu');
}

const KINDS = ['comment', 'text', 'name', 'word', 'parameter'] as const;

export function tokensOf(texts: string[], dialect: Dialect): Token[] {
  if (texts.some((text) => text.includes(HOLE))) throw new NodeError('The query holds a NUL character');
  return Array.from(texts.join(HOLE).matchAll(PATTERNS[dialect.name]), ({ 0: source, groups }) => ({
    kind: KINDS.find((kind) => groups![kind] !== undefined) ?? 'other',
    source,
  }));
}

const MYSQL_ESCAPES: Record<string, string> = { b: '\b', n: '\n', r: '\r', t: '\t', Z: '\x1a', '%': '\\%', _: '\\_' };

/** The content of a quoted text or name, with its holes. */
export function contentOf({ kind, source }: Token, dialect: Dialect): string {
  const mark = source[0]!;
  if (mark === '$') {
    const { length } = /^\$.*?\$/.exec(source)![0];
    return source.slice(length, -length);
  }
  if (/e/i.test(mark)) throw new NodeError("An expression cannot stand in an E'…' text. Use plain quotes");
  const inner = source.slice(1, -1);
  if (kind === 'name' || dialect.name === 'postgres') return inner.replaceAll(mark + mark, mark);
  return inner.replace(new RegExp(String.raw`\\([^])|${mark}${mark}`, 'g'), (_, escaped?: string) =>
    escaped === undefined ? mark : (MYSQL_ESCAPES[escaped] ?? escaped),
  );
}
