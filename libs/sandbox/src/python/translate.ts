// The interpreter has no classes, so nothing in it can answer `item.json.name` or `_input.all()`. Such places become
// calls of the prelude's functions. No line moves, so errors name the lines that the author sees.

import { parser } from '@lezer/python';

type Node = ReturnType<typeof parser.parse>['topNode'];

/** No built-in type has a method of these names. */
const VIEW_METHODS = new Set(['all', 'first', 'last', 'itemMatching', 'pairedItem', 'to_py']);
const CLOCK_METHODS = new Set(['now', 'utcnow', 'today']);
const GROUPINGS = new Set(['TupleExpression', 'ArrayExpression', 'ParenthesizedExpression']);

export interface Translation {
  code: string;
  /** Every variable that the source names. */
  names: Set<string>;
  /** Globals that a function names before they are bound. The interpreter finds them only if they are declared. */
  late: Set<string>;
}

export function translate(source: string): Translation {
  const names = new Set<string>();
  const late = new Set<string>();
  /** For each name that a function has used so far, whether it was called. */
  const used = new Map<string, boolean>();
  const textOf = ({ from, to }: Node): string => source.slice(from, to);

  /** The children of `node` from `first` on, with the text between them. */
  function rest(first: Node | null, from: number, to: number): string {
    let text = '';
    for (let child = first; child; from = child.to, child = child.nextSibling) {
      text += source.slice(from, child.from) + write(child);
    }
    return text + source.slice(from, to);
  }

  function note(node: Node): void {
    const name = textOf(node);
    const { parent } = node;
    const isDefinition = parent!.name === 'FunctionDefinition';
    names.add(name);
    if (isInFunction(isDefinition ? parent! : node)) used.set(name, parent!.name === 'CallExpression');
    // In `sum = total()`, the `sum()` that the function called is the built-in one.
    else if (
      isDefinition || parent!.name === 'ImportStatement' ? used.has(name) : used.get(name) === false && isBound(node)
    )
      late.add(name);
  }

  function attributeOf(node: Node | null): { holder: string; name: string } | undefined {
    if (node?.name !== 'MemberExpression' || node.lastChild!.name !== 'PropertyName') return undefined;
    const [holder, property] = [node.firstChild!, node.lastChild!];
    const gap =
      source.slice(holder.to, property.prevSibling!.from) + source.slice(property.prevSibling!.to, property.from);
    return { holder: write(holder) + gap, name: textOf(property) };
  }

  function writeCall(node: Node): string | undefined {
    const attribute = attributeOf(node.firstChild);
    if (!attribute) return undefined;
    const { holder, name } = attribute;
    const args = write(node.lastChild!);
    const helper = VIEW_METHODS.has(name) ? '__method' : CLOCK_METHODS.has(name) ? '__clock' : undefined;
    return helper ? `${helper}(${holder}, '${name}', ${args.slice(1)}` : `${holder}.${name}${args}`;
  }

  function writeAttribute(node: Node): string | undefined {
    const attribute = attributeOf(node);
    if (!attribute) return undefined;
    const { holder, name } = attribute;
    return isAssigned(node) ? `${holder}['${name}']` : `__attribute(${holder}, '${name}')`;
  }

  function writeSpecial(node: Node): string | undefined {
    switch (node.name) {
      case 'VariableName':
        return void note(node);
      case 'CallExpression':
        return writeCall(node);
      case 'MemberExpression':
        return writeAttribute(node);
      case 'ReturnStatement': {
        if (isInFunction(node)) return undefined;
        const keyword = node.firstChild!;
        return `return __finish(${keyword.nextSibling ? `(${rest(keyword.nextSibling, keyword.to, node.to)})` : 'None'})`;
      }
      default:
        return undefined;
    }
  }

  function write(node: Node): string {
    return writeSpecial(node) ?? rest(node.firstChild, node.from, node.to);
  }

  return { code: rest(parser.parse(source).topNode.firstChild, 0, source.length), names, late };
}

function isAssigned(node: Node): boolean {
  const { parent } = node;
  if (parent && GROUPINGS.has(parent.name)) return isAssigned(parent);
  for (let next = node.nextSibling; next; next = next.nextSibling) {
    if (next.name === 'UpdateOp' || (next.name === 'AssignOp' && parent?.name === 'AssignStatement')) return true;
  }
  return false;
}

function isBound(node: Node): boolean {
  return isAssigned(node) || (node.parent!.name === 'ForStatement' && node.prevSibling!.name !== 'in');
}

function isInFunction({ parent }: Node): boolean {
  return parent !== null && (parent.name === 'FunctionDefinition' || isInFunction(parent));
}
