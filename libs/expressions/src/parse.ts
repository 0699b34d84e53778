import { type Expression, type Options, parseExpressionAt, tokenizer, tokTypes } from 'acorn';

const OPTIONS: Options = { ecmaVersion: 'latest', preserveParens: true };

/** One expression, which comments and semicolons may follow. Throws `SyntaxError` for anything else. */
export function parseExpression(code: string): Expression {
  if (code.trim() === '') throw new SyntaxError('There is nothing between the braces');
  const expression = parseExpressionAt(code, 0, OPTIONS);
  const rest = code.slice(expression.end);
  if (rest.trim() === '') return expression;
  for (const token of tokenizer(rest, OPTIONS)) {
    if (token.type !== tokTypes.semi) {
      throw new SyntaxError(`Unexpected "${rest.slice(token.start, token.end)}" after the end of the expression`);
    }
  }
  return expression;
}
