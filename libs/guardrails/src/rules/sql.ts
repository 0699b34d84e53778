import type { AnyNode } from 'acorn';
import type { Rule } from '../finding.ts';
import { keyOf } from '../scripts/reads.ts';
import { DATABASES, SQL_KEYS } from '../scripts/scripts.ts';

const STATEMENT = /^=?[\s{"'`]*(?:select\s[^]{1,2000}?\sfrom\s|insert\s+into\s|update\s+\S+\s+set\s|delete\s+from\s)/i;
const NUMBERS = new Set<unknown>(['Number', 'parseInt', 'parseFloat', 'Boolean']);
const NUMBER_MEMBERS = new Set<unknown>([
  'toNumber',
  'toInt',
  'toFloat',
  'toBoolean',
  'toFixed',
  'length',
  'floor',
  'round',
  'ceil',
]);

/** Whether its value can only be a number, a boolean or text that the author has typed. */
function isHarmless(node: AnyNode): boolean {
  switch (node.type) {
    case 'Literal':
    case 'UnaryExpression':
      return true;
    case 'ChainExpression':
    case 'ParenthesizedExpression':
      return isHarmless(node.expression);
    case 'ConditionalExpression':
      return isHarmless(node.consequent) && isHarmless(node.alternate);
    case 'LogicalExpression':
      return isHarmless(node.left) && isHarmless(node.right);
    case 'BinaryExpression':
      return node.operator !== '+' || (isHarmless(node.left) && isHarmless(node.right));
    case 'TemplateLiteral':
      return node.expressions.every(isHarmless);
    case 'MemberExpression':
      return NUMBER_MEMBERS.has(keyOf(node));
    case 'CallExpression':
      return node.callee.type === 'Identifier' ? NUMBERS.has(node.callee.name) : isHarmless(node.callee);
    default:
      return false;
  }
}

export const sqlInjection: Rule = {
  id: 'sql-injection',
  severity: 'warning',
  summary: 'An expression spliced into SQL',
  *check({ kind, texts, scripts, prepared }) {
    if (kind === 'merge') return;
    const danger = prepared.type
      ? 'Millrace binds it instead, but on n8n data can change the statement'
      : 'Data can change the statement';
    for (const { parameter, key, text } of texts) {
      if (!SQL_KEYS.has(key) || !(DATABASES.test(kind) || STATEMENT.test(text))) continue;
      const spliced = scripts.find(({ parameter: place, facts: { reads, globals, expression } }) => {
        const takesData = reads.length > 0 || globals.has('$fromAI');
        return place === parameter && takesData && expression && !isHarmless(expression);
      });
      if (!spliced) continue;
      yield {
        parameter,
        message: `The value of {{${spliced.source.slice(0, 60)}}} is spliced into the SQL. ${danger}`,
        mend: 'Write $1 in the query, and give the value in the option Query Parameters.',
      };
    }
  },
};
