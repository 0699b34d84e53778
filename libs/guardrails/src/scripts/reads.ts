import type { AnyNode, CallExpression, MemberExpression } from 'acorn';

/** Data that a script reaches for. */
export interface Read {
  /** Unset for the node's own input. */
  node?: string;
  /** How far it goes: `$('X')`, its `.all()`, one item of them, or into that item's `json`. */
  stage: 'node' | 'list' | 'item' | 'json';
  /**
   * Which item. `linked` is the one that belongs to the current item, `each` any one in a walk over the list, and
   * `position` the one at the current item's index. `$node['X'].json` goes by position without saying so.
   */
  pick?: 'linked' | 'first' | 'last' | 'each' | 'position' | 'implied position' | 'other';
  /** The keys below `json`. For the other stages, the member that is used, such as `map` or `isExecuted`. */
  path: string[];
  /** It names a run, and so does not mean the latest. */
  namesRun?: true;
  /** The list holds its items' `json`, and not the items. */
  isUnwrapped?: true;
  /** What is read is treated as an array. */
  asArray?: true;
  /** Something else is tried when it is missing. */
  hasFallback?: true;
}

/** What a script's own variables stand for. `position` is an index into the input. */
export type Bindings = Map<string, Read | 'position' | undefined>;

const INPUT: Read = { stage: 'node', path: [] };
const GLOBALS = new Map<string, Read>([
  ['$input', INPUT],
  ['$json', { stage: 'json', pick: 'linked', path: [] }],
  ['$binary', { stage: 'item', pick: 'linked', path: ['binary'] }],
  ['items', { stage: 'list', path: [] }],
]);

export function literalOf(node: AnyNode | undefined): string | number | undefined {
  if (node?.type === 'TemplateLiteral')
    return node.expressions.length === 0 ? node.quasis[0]!.value.cooked! : undefined;
  const value = node?.type === 'Literal' ? node.value : undefined;
  return typeof value === 'string' || typeof value === 'number' ? value : undefined;
}

export function keyOf({ computed, property }: MemberExpression): string | number | undefined {
  return !computed && property.type === 'Identifier' ? property.name : literalOf(property);
}

function isGlobal(node: AnyNode, name: string, bindings: Bindings): boolean {
  return node.type === 'Identifier' && node.name === name && !bindings.has(name);
}

/** What an expression reads, when it is a chain that starts at the input or at a node's name. */
export function readOf(node: AnyNode, bindings: Bindings): Read | undefined {
  switch (node.type) {
    case 'Identifier': {
      const bound = bindings.has(node.name) ? bindings.get(node.name) : GLOBALS.get(node.name);
      return bound === 'position' ? undefined : bound;
    }
    case 'ChainExpression':
    case 'ParenthesizedExpression':
      return readOf(node.expression, bindings);
    case 'CallExpression':
      return readOfCall(node, bindings);
    case 'MemberExpression':
      return readOfMember(node, bindings);
    default:
      return undefined;
  }
}

/** `item => item.json` */
function unwraps(callback: AnyNode | undefined): boolean {
  if (callback?.type !== 'ArrowFunctionExpression' || callback.body.type !== 'MemberExpression') return false;
  return callback.body.object.type === 'Identifier' && keyOf(callback.body) === 'json';
}

export function elementOf({ isUnwrapped, ...list }: Read, pick: Read['pick']): Read {
  return { ...list, stage: isUnwrapped ? 'json' : 'item', pick };
}

function readOfCall({ callee, arguments: given }: CallExpression, bindings: Bindings): Read | undefined {
  const name = literalOf(given[0]);
  const node = typeof name === 'string' ? name : undefined;
  if (isGlobal(callee, '$', bindings)) return node === undefined ? undefined : { node, stage: 'node', path: [] };
  if (isGlobal(callee, '$items', bindings)) {
    if (given.length > 0 && node === undefined) return undefined;
    return { node, stage: 'list', path: [], ...(given.length > 2 && { namesRun: true }) };
  }
  if (callee.type !== 'MemberExpression') return undefined;
  const base = readOf(callee.object, bindings);
  if (!base || base.path.length > 0) return undefined;
  const method = keyOf(callee);
  if (base.stage === 'list' && method === 'map' && unwraps(given[0])) return { ...base, isUnwrapped: true };
  if (base.stage !== 'node') return undefined;
  const from = { node: base.node, path: [], ...(given.length > 1 && { namesRun: true as const }) };
  if (method === 'all') return { ...from, stage: 'list' };
  if (method === 'first' || method === 'last') return { ...from, stage: 'item', pick: method };
  return method === 'itemMatching' || method === 'pairedItem' ? { ...from, stage: 'item', pick: 'linked' } : undefined;
}

function readOfMember(member: MemberExpression, bindings: Bindings): Read | undefined {
  const key = keyOf(member);
  if (isGlobal(member.object, '$node', bindings)) {
    return typeof key === 'string' ? { node: key, stage: 'item', pick: 'implied position', path: [] } : undefined;
  }
  const base = readOf(member.object, bindings);
  if (!base) return undefined;
  if (base.path.length === 0 && base.stage === 'list' && typeof key !== 'string') {
    const { property } = member;
    const isPosition =
      property.type === 'Identifier' && (property.name === '$itemIndex' || bindings.get(property.name) === 'position');
    return elementOf(base, isPosition ? 'position' : key === 0 ? 'first' : 'other');
  }
  return below(base, key === undefined ? '*' : String(key));
}

export function below(base: Read, key: string): Read {
  if (base.path.length === 0 && base.stage === 'node' && key === 'item')
    return { ...base, stage: 'item', pick: 'linked' };
  if (base.path.length === 0 && base.stage === 'item' && key === 'json') return { ...base, stage: 'json' };
  return { ...base, path: [...base.path, key] };
}

/** A read as a message shows it. */
export function spell({ node, path }: Read): string {
  return `${node === undefined ? '$json' : `$('${node}').item.json`}.${path[0]}`;
}
