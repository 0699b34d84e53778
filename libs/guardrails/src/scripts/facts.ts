import type { AnyNode, CallExpression, ConditionalExpression, ForOfStatement, Pattern } from 'acorn';
import { below, type Bindings, elementOf, keyOf, literalOf, type Read, readOf } from './reads.ts';

/** What the rules need to know of a script. */
export interface ScriptFacts {
  /** Why it does not parse. */
  problem?: string;
  reads: Read[];
  /** The names that it uses and does not declare. */
  globals: ReadonlySet<string>;
  /** What it passes to `require` or `import`. */
  modules: string[];
  /** The keys of the objects that it writes out. */
  keys: string[];
  /** How many items it returns, where all its `return`s agree. */
  returns?: 'one' | 'many';
  /** It has a `return []`. */
  mayReturnNothing?: boolean;
  /** It may read more than `reads` shows. */
  isOpaque?: true;
  /** An expression's tree. */
  expression?: AnyNode;
}

export const NO_FACTS: ScriptFacts = { reads: [], globals: new Set(), modules: [], keys: [], isOpaque: true };

const WALKS = new Set<unknown>(['map', 'forEach', 'filter', 'flatMap', 'find', 'some', 'every']);
const ARRAY_MEMBERS = new Set<unknown>([...WALKS, 'reduce', 'join', 'sort', 'slice', 'length', '0']);

function isNode(value: unknown): value is AnyNode {
  return typeof value === 'object' && value !== null && 'type' in value;
}

function isEmptyArray(node: AnyNode | null | undefined): boolean {
  return node?.type === 'ArrayExpression' && node.elements.length === 0;
}

/** The `x` of `x.method()`. */
function receiverOf(node: AnyNode, method: string): AnyNode | undefined {
  const callee = node.type === 'CallExpression' ? node.callee : undefined;
  return callee?.type === 'MemberExpression' && keyOf(callee) === method ? callee.object : undefined;
}

/** `Array.isArray(x) ? x : []`, which has no use for anything else. */
function wantsArray({ test, alternate }: ConditionalExpression): boolean {
  return receiverOf(test, 'isArray') !== undefined && isEmptyArray(alternate);
}

/** One pass in source order. A name means what it was last declared as, whatever its scope. */
class Walk {
  readonly reads: Read[] = [];
  readonly used = new Set<string>();
  readonly probed = new Set<string>();
  readonly modules: string[] = [];
  readonly keys: string[] = [];
  readonly bindings: Bindings = new Map();
  readonly returned = new Set<ScriptFacts['returns']>();
  mayReturnNothing = false;
  #functionDepth = 0;

  visit(node: AnyNode, marks?: Partial<Read>): void {
    const read = readOf(node, this.bindings);
    if (read) return this.#note(node, read, marks);
    switch (node.type) {
      case 'Identifier':
        return void this.used.add(node.name);
      case 'MemberExpression':
        this.visit(node.object);
        return node.computed ? this.visit(node.property) : undefined;
      case 'Property':
        if (!node.computed)
          this.keys.push(node.key.type === 'Identifier' ? node.key.name : String(literalOf(node.key)));
        return this.visit(node.value);
      case 'LogicalExpression':
        this.visit(node.left, node.right.type === 'Literal' ? marks : { hasFallback: true });
        return this.visit(node.right, node.operator === '&&' ? marks : { hasFallback: true });
      case 'ConditionalExpression':
        if (wantsArray(node)) return this.visit(node.consequent, { asArray: true });
        this.visit(node.test, readOf(node.alternate, this.bindings) && { hasFallback: true });
        for (const branch of [node.consequent, node.alternate])
          this.visit(branch, this.#either(node.consequent, node.alternate));
        return;
      case 'UnaryExpression':
        if (node.operator === 'typeof' && node.argument.type === 'Identifier') this.probed.add(node.argument.name);
        break;
      case 'VariableDeclarator':
        if (node.init) this.visit(node.init);
        return this.#bind(node.id, node.init ? readOf(node.init, this.bindings) : undefined);
      case 'ForOfStatement':
        return this.#visitForOf(node);
      case 'ForStatement':
        if (node.init) this.visit(node.init);
        this.#bindCounter(node.test);
        for (const part of [node.test, node.update, node.body]) if (part) this.visit(part);
        return;
      case 'CallExpression':
        if (this.#visitCall(node)) return;
        break;
      case 'ImportExpression':
        this.#noteModule(node.source);
        break;
      case 'ClassDeclaration':
        if (node.id) this.#bind(node.id);
        break;
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return this.#visitFunction(node, []);
      case 'ReturnStatement':
        if (this.#functionDepth > 0) break;
        this.returned.add(countOf(node.argument));
        this.mayReturnNothing ||= isEmptyArray(node.argument);
        break;
    }
    for (const value of Object.values(node).flat()) if (isNode(value)) this.visit(value);
  }

  #note(node: AnyNode, read: Read, marks?: Partial<Read>): void {
    const asArray = read.stage === 'json' && ARRAY_MEMBERS.has(read.path[0]);
    this.reads.push({
      ...read,
      ...(asArray && { asArray }),
      ...(read.path.length > 0 ? { hasFallback: marks?.hasFallback } : marks),
    });
    // Indexes and arguments within the chain may read too.
    for (let link = node; ;) {
      if (link.type === 'MemberExpression' && link.computed) this.visit(link.property);
      if (link.type === 'CallExpression') for (const argument of link.arguments) this.visit(argument);
      const inner =
        'object' in link ? link.object : 'callee' in link ? link.callee : 'expression' in link && link.expression;
      if (!isNode(inner)) return;
      link = inner;
    }
  }

  #either(...branches: AnyNode[]): Partial<Read> | undefined {
    return branches.every((branch) => readOf(branch, this.bindings)) ? { hasFallback: true } : undefined;
  }

  #each(list: AnyNode): Read | undefined {
    const read = readOf(list, this.bindings);
    return read?.stage === 'list' && read.path.length === 0 ? elementOf(read, 'each') : undefined;
  }

  #visitForOf({ left, right, body }: ForOfStatement): void {
    this.visit(right, { asArray: true });
    const pattern = left.type === 'VariableDeclaration' ? left.declarations[0]!.id : null;
    const list = receiverOf(right, 'entries');
    const entry = list && this.#each(list);
    if (entry && pattern?.type === 'ArrayPattern') {
      const given = [entry.node === undefined ? 'position' : undefined, entry] as const;
      pattern.elements.forEach((element, at) => this.#bind(element, given[at]));
    } else this.#bind(pattern, this.#each(right));
    this.visit(body);
  }

  /** True when it has visited the whole call. */
  #visitCall({ callee, arguments: [first, ...rest] }: CallExpression): boolean {
    if (callee.type === 'Identifier' && callee.name === 'require' && !this.bindings.has('require'))
      this.#noteModule(first);
    if (callee.type !== 'MemberExpression') return false;
    if (callee.object.type === 'Identifier' && callee.object.name === 'globalThis')
      this.used.add(String(keyOf(callee)));
    if (keyOf(callee) === 'isArray') this.probed.add('isArray');
    const each = WALKS.has(keyOf(callee)) ? this.#each(callee.object) : undefined;
    if (!each || (first?.type !== 'ArrowFunctionExpression' && first?.type !== 'FunctionExpression')) return false;
    this.visit(callee);
    this.#visitFunction(first, [each, each.node === undefined ? 'position' : undefined]);
    for (const argument of rest) this.visit(argument);
    return true;
  }

  #visitFunction(node: Extract<AnyNode, { params: unknown }>, given: (Read | 'position' | undefined)[]): void {
    if (node.id) this.#bind(node.id);
    const outside = node.params.flatMap((pattern) =>
      pattern.type === 'Identifier' && this.bindings.has(pattern.name)
        ? [[pattern.name, this.bindings.get(pattern.name)] as const]
        : [],
    );
    node.params.forEach((pattern, at) => this.#bind(pattern, given[at]));
    this.#functionDepth++;
    this.visit(node.body);
    this.#functionDepth--;
    for (const [name, bound] of outside) this.bindings.set(name, bound);
  }

  /** The `i` of `i < items.length`. */
  #bindCounter(test: AnyNode | null | undefined): void {
    if (test?.type !== 'BinaryExpression' || test.left.type !== 'Identifier') return;
    const limit = readOf(test.right, this.bindings);
    if (limit?.stage === 'list' && limit.node === undefined) this.bindings.set(test.left.name, 'position');
  }

  #bind(pattern: Pattern | null, bound?: Read | 'position'): void {
    switch (pattern?.type) {
      case 'Identifier':
        return void this.bindings.set(pattern.name, bound);
      case 'AssignmentPattern':
        this.visit(pattern.right);
        return this.#bind(pattern.left, bound);
      case 'RestElement':
        return this.#bind(pattern.argument);
      case 'ArrayPattern':
        return pattern.elements.forEach((element) => this.#bind(element));
      case 'ObjectPattern':
        for (const part of pattern.properties) {
          const key = part.type === 'Property' && !part.computed && part.key.type === 'Identifier' && part.key.name;
          const read = key && typeof bound === 'object' ? below(bound, key) : undefined;
          if (read) this.reads.push(read);
          this.#bind(part.type === 'Property' ? part.value : part, read);
        }
    }
  }

  #noteModule(argument: AnyNode | undefined): void {
    const name = literalOf(argument);
    if (typeof name === 'string') this.modules.push(name);
  }
}

function countOf(returned: AnyNode | null | undefined): ScriptFacts['returns'] {
  if (returned?.type === 'ObjectExpression') return 'one';
  if (returned?.type === 'ArrayExpression') {
    if (returned.elements.some((element) => element?.type === 'SpreadElement')) return undefined;
    return returned.elements.length > 1 ? 'many' : 'one';
  }
  return undefined;
}

export function factsOf(tree: AnyNode): ScriptFacts {
  const walk = new Walk();
  walk.visit(tree);
  const { reads, used, probed, bindings, modules, keys, returned, mayReturnNothing } = walk;
  return {
    reads: probed.has('isArray')
      ? reads.map(({ asArray: _asArray, ...read }) => ({ ...read, hasFallback: true }))
      : reads,
    globals: new Set([...used].filter((name) => !bindings.has(name) && !probed.has(name))),
    modules,
    keys,
    returns: returned.size === 1 ? [...returned][0] : undefined,
    mayReturnNothing,
    expression: tree.type === 'Program' ? undefined : tree,
  };
}
