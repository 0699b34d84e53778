import { messageOf, NodeError } from '@millrace/workflow';
import { compileFast, type FastExpression } from './fast/compile.ts';
import { type Quote, quotesAfter } from './json-text.ts';
import { parseExpression } from './parse.ts';
import { toScript } from './script.ts';
import type { Script, ScriptTemplate } from './slow-path.ts';
import { split } from './split.ts';
import type { Form } from './value.ts';

/**
 * How values are written when a template is more than one expression.
 * - `text`: as JavaScript writes them, with nothing for null and undefined.
 * - `json`: objects and arrays as JSON, null and undefined as words. What lands between quotes is escaped.
 * - `body`: as `json` outside quotes, and as escaped `text` between them.
 */
export type TemplateStyle = 'text' | 'json' | 'body';

/** One `{{ }}`. */
export interface Hole {
  readonly fast: FastExpression | undefined;
  readonly script: Script;
  readonly form: Form;
  /** Set when the value lands inside a JSON string. */
  readonly quote: Quote | undefined;
}

export interface Template {
  /** The text, when there is no `{{ }}` in it. */
  readonly constant: string | undefined;
  /** Why it does not parse. */
  readonly problem: string | undefined;
  /** The texts before, between and after the holes. */
  readonly texts: string[];
  readonly holes: Hole[];
}

const QUOTED_CHARACTERS = 80;

/** `source` has no leading `=`. A syntax error fails when the template is evaluated, not here. */
export function compileTemplate(source: string, style: TemplateStyle): Template {
  const { texts: typed, codes } = split(source);
  const texts = style === 'json' ? typed : typed.map((text) => text.replaceAll('\\\\', '\\'));
  const isWhole = codes.length === 1 && texts[0] === '' && texts[1] === '';
  const quotes = style === 'text' ? [] : quotesAfter(texts);
  const holes: Hole[] = [];
  for (const [at, code] of codes.entries()) {
    const quote = quotes[at];
    const form = isWhole ? 'value' : formInText(style, quote, texts[at]!, texts[at + 1]!);
    try {
      const expression = parseExpression(code);
      holes.push({ fast: compileFast(expression), script: toScript(code, expression), form, quote });
    } catch (thrown) {
      const shown = code.length > QUOTED_CHARACTERS ? `${code.slice(0, QUOTED_CHARACTERS)}…` : code;
      const problem = `The expression {{${shown}}} is not valid: ${messageOf(thrown)}`;
      return { constant: undefined, problem, texts: [''], holes: [] };
    }
  }
  return { constant: holes.length === 0 ? texts[0] : undefined, problem: undefined, texts, holes };
}

function formInText(style: TemplateStyle, quote: Quote | undefined, before: string, after: string): Form {
  if (style !== 'body') return style;
  if (quote) return 'text';
  return before.trimEnd().endsWith('[') && after.trimStart().startsWith(']') ? 'elements' : 'json';
}

/** For `$evaluateExpression`, whose template is known only when it runs. */
export function compileForSandbox(source: string): ScriptTemplate {
  const { problem, texts, holes } = compileTemplate(source, 'text');
  if (problem !== undefined) throw new NodeError(problem);
  return texts.flatMap((text, at) => (holes[at] ? [text, holes[at].script] : [text])).filter((part) => part !== '');
}
