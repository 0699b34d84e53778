import type { AnyNode, CallExpression, Expression, MemberExpression } from 'acorn';
import { EXTENSION_NAMES } from './extensions/names.ts';
import { EXTENSION_CALLER, type Script } from './slow-path.ts';

const RECEIVER = '$$receiver';
/** Stands for a pair of parentheses, which at the start of a line would call the line before. */
const GROUP = '$$group';

const MUTATORS = new Set(
  `assign copyWithin defineProperties defineProperty fill pop push Reflect setPrototypeOf shift sort splice
  unshift`.split(/\s+/),
);

/**
 * Writes an expression as plain JavaScript. Extension functions are on no prototype, so that fields of the same name
 * stay data and null can be a receiver: a call to one becomes a call through `EXTENSION_CALLER`.
 */
export function toScript(code: string, expression: Expression): Script {
  const names = new Set<string>();
  let mutates = false;

  function print(node: AnyNode): string {
    if (node.type === 'Identifier') names.add(node.name);
    mutates ||= mayMutate(node);
    if (node.type === 'ChainExpression' && callsExtension(node.expression)) return printChain(node.expression);
    if (node.type === 'CallExpression' && extensionOf(node) !== undefined) return printChain(node);
    if (node.type === 'CallExpression' && isLazyIf(node)) {
      const [test, then, otherwise = 'false'] = node.arguments.map(print);
      return `${GROUP}((${test}) ? (${then}) : (${otherwise}))`;
    }
    let text = '';
    let position = node.start;
    for (const child of childrenOf(node)) {
      // The key and the value of a shorthand property are the same text.
      if (child.start < position) continue;
      text += code.slice(position, child.start) + print(child);
      position = child.end;
    }
    return text + code.slice(position, node.end);
  }

  /** A `?.` cannot skip a call that is wrapped around it, so each becomes a condition on the rest of its chain. */
  function printChain(last: AnyNode): string {
    const guards: string[] = [];
    const receiverOf = ({ object, optional }: MemberExpression): string => {
      const text = printLink(object);
      if (!optional) return text;
      guards.push(`(${RECEIVER} = ${text}) == null ? void 0 : `);
      return RECEIVER;
    };
    const printLink = (node: AnyNode): string => {
      if (node.type === 'MemberExpression') {
        mutates ||= mayMutate(node);
        return receiverOf(node) + printKey(node);
      }
      if (node.type !== 'CallExpression' || isLazyIf(node)) return print(node);
      const name = extensionOf(node);
      mutates ||= mayMutate(node) || mayMutate(node.callee);
      const callee =
        name === undefined
          ? printLink(node.callee) + (node.optional ? '?.' : '')
          : `${EXTENSION_CALLER}(${receiverOf(node.callee as MemberExpression)}, "${name}")`;
      return `${callee}(${node.arguments.map(print).join(', ')})`;
    };
    const text = printLink(last);
    return guards.length === 0 ? text : `${GROUP}(${guards.join('')}${text})`;
  }

  function printKey({ property, computed }: MemberExpression): string {
    // The space keeps the dot from joining a number before it.
    return computed ? `[${print(property)}]` : ` .${code.slice(property.start, property.end)}`;
  }

  const text = print(expression);
  return { body: `var ${RECEIVER}, ${GROUP} = (value) => value; return (${text});`, names: [...names], mutates };
}

function extensionOf({ callee }: CallExpression): string | undefined {
  if (callee.type !== 'MemberExpression' || callee.object.type === 'Super') return undefined;
  const name = staticKeyOf(callee);
  return name !== undefined && EXTENSION_NAMES.has(name) ? name : undefined;
}

function callsExtension(link: AnyNode): boolean {
  if (link.type === 'MemberExpression') return callsExtension(link.object);
  return link.type === 'CallExpression' && (extensionOf(link) !== undefined || callsExtension(link.callee));
}

/** The key of `a.b` or `a['b']`. */
export function staticKeyOf({ property, computed }: MemberExpression): string | undefined {
  if (!computed) return property.type === 'Identifier' ? property.name : undefined;
  return property.type === 'Literal' && typeof property.value === 'string' ? property.value : undefined;
}

/** `$if` evaluates only the side that it chooses. */
export function isLazyIf(node: CallExpression): boolean {
  return (
    node.callee.type === 'Identifier' &&
    node.callee.name === '$if' &&
    (node.arguments.length === 2 || node.arguments.length === 3) &&
    node.arguments.every(({ type }) => type !== 'SpreadElement')
  );
}

function mayMutate(node: AnyNode): boolean {
  switch (node.type) {
    case 'AssignmentExpression':
      return node.left.type !== 'Identifier';
    case 'UpdateExpression':
      return node.argument.type !== 'Identifier';
    case 'UnaryExpression':
      return node.operator === 'delete';
    case 'Identifier':
      return MUTATORS.has(node.name);
    case 'MemberExpression':
      return MUTATORS.has(staticKeyOf(node) ?? '');
    case 'CallExpression':
      return node.callee.type === 'MemberExpression' && node.callee.computed;
    default:
      return false;
  }
}

/** In the order of the source, and the longer first where two begin together. */
function childrenOf(node: AnyNode): AnyNode[] {
  return (Object.values(node) as unknown[])
    .flat()
    .filter((value): value is AnyNode => typeof value === 'object' && value !== null && 'type' in value)
    .sort((a, b) => a.start - b.start || b.end - a.end);
}
