// Turns a query with expressions into statements. What an expression gives never becomes SQL: it is bound as a value,
// or quoted where only a name can stand. The query is read once, and the plan is then filled in for each item.

import { type Json, NodeError, toText } from '@millrace/node-kit';
import { type Dialect, statement, type Statement } from './statement.ts';
import { contentOf, HOLE, type Token, tokensOf } from './tokens.ts';

/** `values` are those of the query's expressions, and `given` those for `$1`, `$2` and so on. */
export type Plan = (values: unknown[], given: unknown[] | undefined) => Statement[];

interface Filling {
  values: unknown[];
  given: unknown[] | undefined;
  bind: (value: unknown) => string;
}

type Part = string | ((filling: Filling) => string);

/** The code around a token, in upper case and with single spaces. A quoted text is `0`, and a quoted name `_`. */
interface Surroundings {
  before: string;
  after: string;
}

const CONTEXT_TOKENS = 40;
const BEFORE_NAME = /(?:\b(?:FROM|JOIN|INTO|UPDATE|TABLE|TRUNCATE|AS|SET|EXISTS|(?:ORDER|GROUP) BY)|\.) ?$/;
const BEFORE_VALUE = /(?:DISTINCT|\b(?:EXTRACT|SUBSTRING|TRIM|OVERLAY) ?\([^()]*) FROM ?$/;
const IN_SORTING = /\bORDER BY (?:(?! LIMIT | OFFSET )[^()])*$/;
const BEFORE_CONDITION = /\b(?:WHERE|HAVING|ON|OR|(?<!BETWEEN \S+ )AND) ?$/;
const AFTER_CONDITION = /^ ?(?:$|[;)]|(?:AND|OR|ORDER|GROUP|LIMIT|RETURNING)\b)/;
const COMPARED_WITH_VALUE = /^ ?(?:[=<>!]+|(?:NOT )?(?:I?LIKE|BETWEEN|IN ?\()) ?[\d\0]/;
const UNIT_OF_INTERVAL = /^ ?(?:YEAR|MONTH|DAY|HOUR|MINUTE|SECOND)\b/;
const STAND_INS: Partial<Record<Token['kind'], string>> = { comment: ' ', text: '0', name: '_' };
const TYPE_OF_TEXT = /^(?:INTERVAL|DATE|TIME|TIMESTAMP|TIMESTAMPTZ)$/i;

function refusal(what: string, advice: string): NodeError {
  return new NodeError(`${what}, since what an expression gives is never run as SQL`, {
    parameter: 'query',
    description: advice,
  });
}

/** Throws `NodeError` for an expression that stands where neither a value nor a name can. */
export function planOf(texts: string[], dialect: Dialect): Plan {
  const tokens = tokensOf(texts, dialect);
  const statements: Part[][] = [[]];
  let holes = 0;
  for (const [at, token] of tokens.entries()) {
    const parts = statements.at(-1)!;
    const first = holes;
    holes += token.source.split(HOLE).length - 1;
    if (token.source === ';') statements.push([]);
    else if (token.kind === 'comment') parts.push(holes > first ? ' ' : token.source);
    else if (token.kind === 'parameter') parts.push(parameterPart(token, dialect));
    else if (holes === first) parts.push(token.source);
    else parts.push(holePart(token, first, surroundingsOf(tokens, at), parts, dialect));
  }
  const written = statements.filter((parts) => parts.some((part) => typeof part !== 'string' || isCode(part)));
  return (values, given) => {
    if (holes === 0 && !given) return [{ text: texts[0]!, values: [] }];
    return written.map((parts) =>
      statement(dialect, (bind) =>
        parts.map((part) => (typeof part === 'string' ? part : part({ values, given, bind }))).join(''),
      ),
    );
  };
}

function isCode(part: string): boolean {
  return !/^(?:\s|--|#|\/\*)/.test(part);
}

function surroundingsOf(tokens: Token[], at: number): Surroundings {
  const codeOf = (some: Token[]): string =>
    some
      .map(({ kind, source }) => STAND_INS[kind] ?? source)
      .join('')
      .replace(/\s+/g, ' ')
      .toUpperCase();
  return {
    before: codeOf(tokens.slice(Math.max(0, at - CONTEXT_TOKENS), at)),
    after: codeOf(tokens.slice(at + 1, at + CONTEXT_TOKENS)),
  };
}

function holePart(token: Token, first: number, around: Surroundings, parts: Part[], dialect: Dialect): Part {
  const { before, after } = around;
  if (/(?:^|;) ?$/.test(before) && parts.every((part) => typeof part === 'string' && !isCode(part))) {
    throw refusal(
      'A statement cannot begin with an expression',
      'Write the statement, with expressions for its values.',
    );
  }
  const content = token.kind === 'word' ? token.source : contentOf(token, dialect);
  const filled = ({ values }: Filling): string => {
    let next = first;
    return content.replaceAll(HOLE, () => toText(values[next++]));
  };
  if (token.kind === 'name') return (filling) => dialect.quote(filled(filling));
  if (token.kind === 'text') return textPart(filled, around, parts, dialect);

  const isSorted = IN_SORTING.test(before);
  if (isSorted && content === HOLE && /(?<!\bBY|\bLIMIT|\bOFFSET)(?<=[\w\0]) $/.test(before))
    return directionPart(filled);
  const isName = BEFORE_NAME.test(before) && !BEFORE_VALUE.test(before);
  if (isName || content !== HOLE || after.startsWith('.') || (isSorted && /, ?$/.test(before))) {
    return (filling) =>
      filled(filling)
        .split('.')
        .map((name) => dialect.quote(name))
        .join('.');
  }
  return valuePart(first, around, dialect);
}

/** A whole quoted text becomes one value. `DATE '…'` takes no placeholder, so its type becomes a cast. */
function textPart(
  filled: (filling: Filling) => string,
  { before, after }: Surroundings,
  parts: Part[],
  dialect: Dialect,
): Part {
  if (/\bDO (?:LANGUAGE \w+ )?$/.test(before)) {
    throw refusal('An expression cannot stand in a DO block', 'Create a function, and call it with the values.');
  }
  const at = parts.findLastIndex((part) => typeof part !== 'string' || isCode(part));
  const type = parts[at];
  const isInterval = /\bINTERVAL ?$/.test(before);
  if (isInterval && dialect.name === 'postgres' && UNIT_OF_INTERVAL.test(after)) {
    throw refusal('The unit of an interval must be inside its quotes', "Write INTERVAL '{{ … }} days'.");
  }
  // MySQL's INTERVAL is no type, and takes any value.
  const isTyped = typeof type === 'string' && TYPE_OF_TEXT.test(type) && !(isInterval && dialect.name === 'mysql');
  if (isTyped) parts.length = at;
  return (filling) => (isTyped ? `CAST(${filling.bind(filled(filling))} AS ${type})` : filling.bind(filled(filling)));
}

function directionPart(filled: (filling: Filling) => string): Part {
  return (filling) => {
    const direction = filled(filling).toUpperCase();
    if (['', 'ASC', 'DESC'].includes(direction)) return direction;
    throw refusal('The direction of a sort must be ASC or DESC', 'Give the column an expression of its own.');
  };
}

function valuePart(index: number, { before, after }: Surroundings, dialect: Dialect): Part {
  const isList = /(?:\bIN ?\(|\bARRAY ?\[) ?$/.test(before) && /^ ?[)\]]/.test(after);
  const isCondition = BEFORE_CONDITION.test(before) && AFTER_CONDITION.test(after);
  // Bound here, a column's name would match every row or none, or be selected in place of the column.
  const mayBeColumn =
    (BEFORE_CONDITION.test(before) && COMPARED_WITH_VALUE.test(after)) ||
    (/\bSELECT (?:DISTINCT )?$/.test(before) && after.startsWith(' FROM '));
  return ({ values, bind }) => {
    const value = values[index] as Json | undefined;
    if (mayBeColumn && typeof value === 'string' && Number.isNaN(Number(value))) {
      throw refusal(
        'Text that could be a column or a value needs quotes',
        `Write ${dialect.quote('{{ … }}')} for a column, or '{{ … }}' for a value.`,
      );
    }
    if (isCondition && typeof value !== 'boolean') {
      throw refusal(
        'A whole condition cannot come from an expression',
        'Write it out, such as: name = {{ $json.name }}',
      );
    }
    if (isList && typeof value === 'string' && value.includes(',')) {
      throw refusal('A list cannot be text with commas', 'Let the expression give the list itself, without join().');
    }
    if (!isList || !Array.isArray(value)) return dialect.literal(value, before, bind);
    if (value.length > 0) return value.map((entry) => dialect.literal(entry, before, bind)).join(', ');
    if (/NOT IN ?\( ?$/.test(before)) throw new NodeError('The list after NOT IN is empty', { parameter: 'query' });
    return before.includes('[', before.length - 2) ? '' : 'NULL';
  };
}

function parameterPart({ source }: Token, dialect: Dialect): Part {
  const [, number, filter = ''] = /^\$(\d+):?(.*)$/.exec(source)!;
  if (['raw', 'value', '^', '#'].includes(filter)) {
    throw refusal(`${source} is not supported`, `Write $${number} for a value, or $${number}:name for a name.`);
  }
  return ({ given = [], bind }) => {
    if (Number(number) > given.length) {
      const message = `The query uses $${number}, but the query parameters have ${given.length}`;
      throw new NodeError(message, {
        description: 'What one expression gives is one value, whatever commas it holds.',
      });
    }
    const value = given[Number(number) - 1];
    if (filter === '') return bind(value);
    if (filter === 'json') return bind(JSON.stringify(value));
    const isList = filter === 'csv' || filter === 'list';
    return [value]
      .flat()
      .map((entry) => (isList ? bind(entry) : dialect.quote(toText(entry))))
      .join(', ');
  };
}
