import type { BinaryOperator, UnaryOperator } from 'acorn';

// The operands are any data. They are typed as numbers only so that JavaScript's own coercions are allowed to apply.

export const BINARY: Partial<Record<BinaryOperator, (left: number, right: number) => unknown>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
  '**': (left, right) => left ** right,
  '==': (left, right) => left == right,
  '!=': (left, right) => left != right,
  '===': (left, right) => left === right,
  '!==': (left, right) => left !== right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
  '&': (left, right) => left & right,
  '|': (left, right) => left | right,
};

export const UNARY: Partial<Record<UnaryOperator, (operand: number) => unknown>> = {
  '!': (operand) => !operand,
  '-': (operand) => -operand,
  '+': (operand) => Number(operand),
  typeof: (operand) => typeof operand,
};
