import { messageOf, type Pieces, toText } from '@millrace/node-kit';
import { type Plan, planOf } from './binding.ts';
import type { Dialect, Statement } from './statement.ts';
import { HOLE } from './tokens.ts';

/** JavaScript that writes SQL's quotes or its NULL. Its result would be stored with them. */
const WRITES_SQL = /["`]'|'["`]|\\'|(["'`])NULL\1/;

/** A node's texts are the same object for every item and execution of a workflow version. */
const plans = new WeakMap<string[], Plan>();

export function statementsOf(query: Pieces, replacement: Pieces | undefined, dialect: Dialect): Statement[] {
  let plan = plans.get(query.texts);
  if (!plan) plans.set(query.texts, (plan = planOf(query.texts, dialect)));
  return plan(query.values, replacement && parametersIn(replacement));
}

/** Only the commas that were typed part the values. One expression that gives a list stands for all of them. */
function parametersIn({ texts, values }: Pieces): unknown[] | undefined {
  const entries = texts
    .join(HOLE)
    .split(',')
    .map((entry) => entry.trim());
  if (entries.join() === '') return undefined;
  if (entries.join() === HOLE && Array.isArray(values[0])) return values[0] as unknown[];
  let next = 0;
  return entries.map((entry) => {
    if (entry !== HOLE) return entry.replaceAll(HOLE, () => toText(values[next++]));
    const value = values[next++];
    return value === null || value === undefined ? null : toText(value);
  });
}

/** For publishing, when the values are still the expressions' text. */
export function queryProblems({ texts, values }: Pieces, dialect: Dialect): string[] {
  if (texts.join(HOLE).trim() === '') return ['The parameter "query" is required'];
  const problems = values
    .filter((source) => WRITES_SQL.test(String(source)))
    .map(
      (source) => `${String(source).slice(1)} writes SQL's quotes or NULL. Values are bound, so give the plain value`,
    );
  try {
    planOf(texts, dialect);
    return problems;
  } catch (error) {
    return [messageOf(error)];
  }
}
