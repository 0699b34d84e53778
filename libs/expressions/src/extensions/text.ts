import { messageOf, parseJson } from '@millrace/workflow';
import { Buffer } from 'buffer';
import { titleCase } from 'title-case';
import { type Extensions, reject } from './kinds.ts';
import type { Natives } from './natives.ts';

const HASHES = ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512', 'sha3', 'ripemd160'];

/** What `removeMarkdown` replaces, in this order. */
const MARKDOWN: [RegExp, string][] = [
  [/^ {0,3}(?:[-*_] *){3,}$/gm, ''],
  [/^([ \t]*)(?:[-*+]|\d+\.)[ \t]+/gm, '$1'],
  [/^(?:```|~~~).*\n?/gm, ''],
  [/^={2,}[ \t]*$/gm, ''],
  [/<[^<>]*>/g, ''],
  [/!\[[^[\]]*\]\([^()]*\)/g, ''],
  [/\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g, '$1'],
  [/^ {0,3}\[[^[\]]+\]: \S+.*$/gm, ''],
  [/^ {0,3}>+/gm, ''],
  [/^ {0,3}#{1,6}[ \t]+/gm, ''],
  [/(\*{1,3})(\S(?:.*?\S)??)\1/g, '$2'],
  [/(_{1,3})(\S(?:.*?\S)??)\1/g, '$2'],
  [/~~(.+?)~~/g, '$1'],
  [/`+([^`]+)`+/g, '$1'],
  [/\n{3,}/g, '\n\n'],
];

const base64Encode = (text: string): string => Buffer.from(text).toString('base64');
const toFloat = (text: string): number => numberIn('toFloat', parseFloat(plainDigits(text)));
const toInt = (text: string, radix?: number): number => numberIn('toInt', parseInt(plainDigits(text), radix));

export function textExtensions(natives: Natives): Extensions {
  return {
    base64Decode: (text: string) => Buffer.from(text, 'base64').toString(),
    base64Encode,
    hash(text: string, algorithm: string = 'md5') {
      const name = algorithm.toLowerCase();
      if (name === 'base64') return base64Encode(text);
      if (!HASHES.includes(name)) reject('hash', `knows ${HASHES.join(', ')} and base64, but not "${algorithm}"`);
      return natives.hash(name === 'sha3' ? 'sha3-512' : name, text);
    },
    isNumeric: (text: string) => /^\S+$/.test(text) && Number.isFinite(Number(text)),
    parseJson(text: string) {
      try {
        return parseJson(text);
      } catch (thrown) {
        return reject('parseJson', `needs valid JSON: ${messageOf(thrown)}`);
      }
    },
    quote: (text: string, mark: string = '"') =>
      mark + text.replaceAll('\\', '\\\\').replaceAll(mark, () => `\\${mark}`) + mark,
    removeMarkdown: (text: string) => MARKDOWN.reduce((rest, [pattern, kept]) => rest.replace(pattern, kept), text),
    removeTags: (text: string) => text.replace(/<[^>]*>?/g, ''),
    // In pieces, so that one long text does not hold up the process that serves every isolate.
    replaceSpecialChars: (text: string) => text.replace(/[^]{1,10000}/gu, (piece) => natives.transliterate(piece)),
    toDecimalNumber: toFloat,
    toFloat,
    toInt,
    toSentenceCase: (text: string) =>
      text.toLowerCase().replace(/\p{L}[^.!?]*/gu, (sentence) => sentence.replace(/^./u, (c) => c.toUpperCase())),
    toSnakeCase: (text: string) =>
      text
        .toLowerCase()
        .replace(/[\s-]/g, '_')
        .replace(/[^\p{L}\p{M}\p{N}_]/gu, ''),
    toTitleCase: (text: string) => titleCase(text),
    toWholeNumber: toInt,
  };
}

/** `$1,200` is 1200, where parsing alone would stop at the comma. */
function plainDigits(text: string): string {
  return text.replace(/\p{Sc}/gu, '').replace(/^\s*-?\d{1,3}(?:,\d{3})+(?!\d)/, (digits) => digits.replaceAll(',', ''));
}

function numberIn(name: string, number: number): number {
  return Number.isNaN(number) ? reject(name, 'needs text that begins with a number') : number;
}
