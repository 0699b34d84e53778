import { parseExpression, split } from '@millrace/expressions';
import { messageOf } from '@millrace/workflow';
import { type AnyNode, parse } from 'acorn';
import { LRUCache } from 'lru-cache';
import type { Suspect, Text } from '../suspect.ts';
import { factsOf, NO_FACTS, type ScriptFacts } from './facts.ts';
import { pythonFacts } from './python.ts';

/** One `{{ }}`, or the source of a Code node. */
export interface Script {
  parameter: string;
  language: 'expression' | 'javaScript' | 'python';
  source: string;
  facts: ScriptFacts;
}

const SOURCE_KEYS = new Map<string, Script['language']>([
  ['jsCode', 'javaScript'],
  ['functionCode', 'javaScript'],
  ['pythonCode', 'python'],
]);
/** In these, `{{ }}` is evaluated even without a leading `=`. */
export const SQL_KEYS = new Set(['query', 'sqlQuery', 'sql']);
export const DATABASES =
  /postgres|mysql|mariadb|microsoftSql|snowflake|crateDb|questDb|timescale|bigQuery|oracle|sqlite/i;

/** The same few expressions stand in most workflows. */
const expressions = new LRUCache<string, ScriptFacts>({ max: 10_000 });

function attempt(parseSource: () => AnyNode): ScriptFacts {
  try {
    return factsOf(parseSource());
  } catch (error) {
    // Nesting that is too deep to follow is no proof of a fault.
    return error instanceof RangeError ? NO_FACTS : { ...NO_FACTS, problem: messageOf(error) };
  }
}

function expressionFacts(source: string): ScriptFacts {
  let facts = expressions.get(source);
  if (!facts) expressions.set(source, (facts = attempt(() => parseExpression(source))));
  return facts;
}

/** The source is the body of an async function. */
function codeFacts(source: string): ScriptFacts {
  return attempt(() =>
    parse(source, { ecmaVersion: 'latest', allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true }),
  );
}

function templateOf({ kind }: Suspect, { key, text }: Text): string | undefined {
  if (text.startsWith('=')) return text.slice(1);
  return (SQL_KEYS.has(key) && DATABASES.test(kind)) || (kind === 'html' && key === 'html') ? text : undefined;
}

export function scriptsOf(suspect: Suspect): Script[] {
  return suspect.texts.flatMap((each): Script[] => {
    const { parameter, text } = each;
    const language = suspect.isCode ? SOURCE_KEYS.get(parameter) : undefined;
    if (language)
      return [{ parameter, language, source: text, facts: (language === 'python' ? pythonFacts : codeFacts)(text) }];
    const template = templateOf(suspect, each);
    if (template === undefined) return [];
    return split(template).codes.map((source) => ({
      parameter,
      language: 'expression',
      source,
      facts: expressionFacts(source),
    }));
  });
}
