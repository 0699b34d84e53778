import type { AnyNode, CallExpression, Expression, Identifier, MemberExpression, ObjectExpression } from 'acorn';
import { isLazyIf, staticKeyOf } from '../script.ts';
import { DATA_FUNCTIONS, DATA_VARIABLES } from '../variables/data.ts';
import { PositionView } from '../variables/views.ts';
import { type Closure, DEFERRED, type FastFrame, member } from './access.ts';
import { callMethod, checkReceiver, findFunction, isFastMethod, VIEW_METHODS } from './calls.ts';
import { compileDate, compileDateReading } from './clock.ts';
import { BINARY, UNARY } from './operators.ts';

export interface FastExpression {
  run: Closure;
  /** Its value is a part of the data that it read, and so is JSON already. */
  onlyReads: boolean;
}

/** Each mention of the data can add its size to the value, so a longer expression has the sandbox's limits. */
const MAX_SOURCE_LENGTH = 4000;

/** What the links of a chain hand on after a `?.` found nothing. */
const SKIPPED = Symbol('skipped');

/** Gives nothing for an expression that needs the sandbox whatever the data. */
export function compileFast(expression: Expression): FastExpression | undefined {
  if (expression.end - expression.start > MAX_SOURCE_LENGTH) return undefined;
  try {
    const date = compileDate(expression, compileList);
    if (date) return { run: date, onlyReads: false };
    return { run: compile(expression), onlyReads: onlyReads(expression) };
  } catch (thrown) {
    if (thrown === DEFERRED) return undefined;
    throw thrown;
  }
}

function unsupported(): never {
  throw DEFERRED;
}

function compile(node: AnyNode): Closure {
  switch (node.type) {
    case 'Literal': {
      const { value } = node;
      return node.regex || node.bigint !== undefined ? unsupported() : () => value;
    }
    case 'Identifier':
      return compileName(node);
    case 'ParenthesizedExpression':
      return compile(node.expression);
    case 'MemberExpression':
      return compileDateReading(node, compileList) ?? compileMember(node);
    case 'CallExpression':
      return compileDateReading(node, compileList) ?? compileCall(node);
    case 'ChainExpression': {
      const chain = compile(node.expression);
      return (frame) => {
        const value = chain(frame);
        return value === SKIPPED ? undefined : value;
      };
    }
    case 'UnaryExpression': {
      const operate = UNARY[node.operator] ?? unsupported();
      const operand = compile(node.argument);
      return (frame) => operate(operand(frame) as number);
    }
    case 'BinaryExpression': {
      const operate = BINARY[node.operator] ?? unsupported();
      const [left, right] = [compile(node.left), compile(node.right)];
      return (frame) => operate(left(frame) as number, right(frame) as number);
    }
    case 'LogicalExpression': {
      const [left, right] = [compile(node.left), compile(node.right)];
      if (node.operator === '&&') return (frame) => left(frame) && right(frame);
      if (node.operator === '||') return (frame) => left(frame) || right(frame);
      return (frame) => left(frame) ?? right(frame);
    }
    case 'ConditionalExpression':
      return choose(compile(node.test), compile(node.consequent), compile(node.alternate));
    case 'TemplateLiteral': {
      const texts = node.quasis.map(({ value }) => value.cooked ?? '');
      const parts = node.expressions.map(compile);
      return (frame) => parts.reduce((text, part, at) => text + String(part(frame)) + texts[at + 1]!, texts[0]!);
    }
    case 'ArrayExpression':
      return compileList(node.elements);
    case 'ObjectExpression':
      return compileObject(node);
    default:
      return unsupported();
  }
}

function choose(test: Closure, then: Closure, otherwise: Closure = () => false): Closure {
  return (frame) => (test(frame) ? then(frame) : otherwise(frame));
}

function compileName({ name }: Identifier): Closure {
  if (name === 'undefined') return () => undefined;
  if (Object.hasOwn(DATA_VARIABLES, name)) return DATA_VARIABLES[name]!;
  if (!name.startsWith('$')) return unsupported();
  return ({ variables }) => (variables && Object.hasOwn(variables, name) ? variables[name] : unsupported());
}

function compileMember(node: MemberExpression): Closure {
  const { object, optional } = node;
  const staticKey = staticKeyOf(node);
  if (object.type === 'Identifier' && object.name === '$node') {
    const name = staticKey ?? unsupported();
    return ({ reader, index }) => new PositionView(reader, index, name);
  }
  const holderOf = compile(object);
  const keyOf = staticKey === undefined ? compile(node.property) : undefined;
  return (frame) => {
    const holder = holderOf(frame);
    if (isSkipped(holder, optional)) return SKIPPED;
    const key = staticKey ?? keyOf!(frame);
    return typeof key === 'string' || typeof key === 'number' ? member(frame, holder, key) : unsupported();
  };
}

function compileCall(node: CallExpression): Closure {
  if (node.optional) return unsupported();
  if (isLazyIf(node)) return choose(...(node.arguments.map(compile) as [Closure, Closure, Closure?]));
  const { callee } = node;
  const argumentsOf = compileList(node.arguments);
  const call = findFunction(globalNameOf(callee));
  if (call) return (frame) => call(frame, argumentsOf(frame));

  if (callee.type !== 'MemberExpression') return unsupported();
  const name = staticKeyOf(callee);
  if (name === undefined || !isFastMethod(name)) return unsupported();
  const receiverOf = compile(callee.object);
  return (frame) => {
    const receiver = receiverOf(frame);
    if (isSkipped(receiver, callee.optional)) return SKIPPED;
    checkReceiver(frame, receiver, name);
    return callMethod(receiver, name, argumentsOf(frame));
  };
}

function isSkipped(holder: unknown, optional: boolean): boolean {
  return holder === SKIPPED || (optional && (holder === null || holder === undefined));
}

function globalNameOf(callee: AnyNode): string {
  if (callee.type === 'Identifier') return callee.name;
  const isStatic = callee.type === 'MemberExpression' && callee.object.type === 'Identifier';
  return isStatic ? `${globalNameOf(callee.object)}.${staticKeyOf(callee)}` : '';
}

function compileList(nodes: (AnyNode | null)[]): (frame: FastFrame) => unknown[] {
  const elements = nodes.map((node) => compile(node ?? unsupported()));
  return (frame) => elements.map((element) => element(frame));
}

function compileObject({ properties }: ObjectExpression): Closure {
  const fields = properties.map((property) => {
    if (property.type !== 'Property' || property.computed) return unsupported();
    const { key } = property;
    const name = key.type === 'Identifier' ? key.name : key.type === 'Literal' ? String(key.value) : unsupported();
    return name === '__proto__' ? unsupported() : { name, read: compile(property.value) };
  });
  return (frame) => {
    const object: Record<string, unknown> = {};
    for (const { name, read } of fields) object[name] = read(frame);
    return object;
  };
}

function onlyReads(node: AnyNode): boolean {
  switch (node.type) {
    case 'Identifier':
      return true;
    case 'ChainExpression':
      return onlyReads(node.expression);
    case 'MemberExpression':
      return onlyReads(node.object);
    case 'CallExpression': {
      const { callee } = node;
      if (callee.type === 'Identifier') return Object.hasOwn(DATA_FUNCTIONS, callee.name);
      return (
        callee.type === 'MemberExpression' && VIEW_METHODS.has(staticKeyOf(callee) ?? '') && onlyReads(callee.object)
      );
    }
    default:
      return false;
  }
}
